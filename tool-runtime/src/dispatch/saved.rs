//! A session as text, to be taken up later or elsewhere.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::dispatcher::Dispatcher;
use super::pending::Held;
use super::session::Session;
use crate::store::{Contents, Mark, Scope, Stamp, StoreError, StoreErrorKind, Uses};

const VERSION: u32 = 1;
/// How often a restore starts again because the conversation changed under it.
const MAX_TRIES: usize = 16;

#[derive(Serialize, Deserialize)]
struct Saved {
    version: u32,
    session: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    caller: Option<String>,
    /// The first release did not write it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    origin: Option<Origin>,
    remembered: Remembered,
}

/// The store that the text is a copy of.
#[derive(Serialize, Deserialize)]
struct Origin {
    store: String,
    /// It is text, since JavaScript would round so large a number.
    life: String,
}

#[derive(Serialize, Deserialize)]
struct Remembered {
    revision: u64,
    /// The key and the time of each mark.
    lookups: Vec<(String, u64)>,
    counts: BTreeMap<String, u64>,
    pending: Vec<Held>,
    #[serde(default, skip_serializing_if = "Uses::is_empty")]
    uses: Uses,
}

impl Remembered {
    fn of(contents: Contents) -> Result<Self, StoreError> {
        let lookups = contents.marks.into_iter().map(|mark| (mark.key, mark.at));
        let pending = contents
            .parcels
            .iter()
            .map(|parcel| Held::parse(&parcel.value));
        Ok(Self {
            revision: contents.stamp.revision,
            lookups: lookups.collect(),
            counts: contents.tallies,
            pending: pending.collect::<Result<_, _>>()?,
            uses: contents.uses,
        })
    }

    fn into_contents(self, life: u64) -> Contents {
        let marks = self.lookups.into_iter().map(|(key, at)| Mark { key, at });
        Contents {
            stamp: Stamp {
                life,
                revision: self.revision,
            },
            marks: marks.collect(),
            tallies: self.counts,
            parcels: self.pending.iter().map(Held::to_parcel).collect(),
            uses: self.uses,
            ..Contents::default()
        }
    }
}

/// The part that every format has.
#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

impl Session {
    /// What the session remembers, as JSON text for [`Dispatcher::restore`].
    ///
    /// The text permits guarded calls and holds the arguments of pending ones, so keep it where
    /// neither the model nor a client can read or write it. Context values are not saved.
    ///
    /// # Errors
    /// If the store cannot be reached or is full.
    pub async fn save(&self) -> Result<String, StoreError> {
        let ledger = self.ledger()?;
        ledger.share(self.time())?;
        let contents = ledger.read(self.time()).await?;
        let origin = Origin {
            store: self.settings().store.name().to_owned(),
            life: contents.stamp.life.to_string(),
        };
        let saved = Saved {
            version: VERSION,
            session: self.scope().id.clone(),
            caller: self.scope().owner.clone(),
            // What was restored and not touched is saved as the text that it came from.
            origin: if contents.is_as_imported {
                None
            } else {
                Some(origin)
            },
            remembered: Remembered::of(contents)?,
        };
        Ok(serde_json::json!(saved).to_string())
    }

    /// Adds to the store what it may safely take from a saved copy.
    async fn take_in(&self, copy: &Contents, copied_from: Option<&str>) -> Result<(), StoreError> {
        let ledger = self.ledger()?;
        ledger.share(self.time())?;
        for _ in 0..MAX_TRIES {
            let own = ledger.read(self.time()).await?;
            let Some(merged) = own.merged(copy, copied_from, self.settings().store.name()) else {
                return Ok(());
            };
            if ledger.replace(own.stamp, &merged, self.time()).await? {
                return Ok(());
            }
        }
        let message = "the conversation kept changing while it was being restored";
        Err(StoreError::new(StoreErrorKind::Unavailable, message))
    }
}

impl Dispatcher {
    /// Takes up a session from [`Session::save`].
    ///
    /// The store that the text was saved from has the last word: the text brings back no lookup or
    /// pending call that this store has used or lost, and only raises its counts. Every Redis counts
    /// as the same store. Any other store takes the text whole, unless it knows a later state.
    /// Separate stores cannot know of each other, so restore each text in one of them only.
    ///
    /// # Errors
    /// If the text is no saved session, is of a newer format, or belongs to another
    /// [caller](Self::for_caller), or if the store cannot be reached.
    pub async fn restore(&self, saved: &str) -> Result<Session, StoreError> {
        let Versioned { version } = parse(saved)?;
        if version != VERSION {
            let message = format!(
                "the session was saved in format {version}, and this release reads format {VERSION}"
            );
            return Err(StoreError::new(StoreErrorKind::UnknownVersion, message));
        }
        let saved: Saved = parse(saved)?;
        let dispatcher = match (&self.caller, saved.caller) {
            (Some(own), Some(other)) if *own != other => {
                let message = "the session was saved by another caller";
                return Err(StoreError::new(StoreErrorKind::Configuration, message));
            }
            (_, Some(caller)) => self.for_caller(caller),
            (_, None) => self.clone(),
        };
        let scope = Scope::named(saved.session, dispatcher.caller.clone());
        let session = Session::new(dispatcher, scope);

        let origin = saved.origin.as_ref();
        let life = origin.and_then(|origin| origin.life.parse().ok());
        let copy = saved.remembered.into_contents(life.unwrap_or_default());
        session
            .take_in(&copy, origin.map(|origin| origin.store.as_str()))
            .await?;
        Ok(session)
    }
}

fn parse<T: DeserializeOwned>(saved: &str) -> Result<T, StoreError> {
    serde_json::from_str(saved).map_err(|error| {
        let message = format!("this is not a saved session: {error}");
        StoreError::new(StoreErrorKind::Malformed, message).caused_by(error)
    })
}
