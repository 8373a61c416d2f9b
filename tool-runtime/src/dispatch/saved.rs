//! A session as text, to be taken up later or elsewhere.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::dispatcher::Dispatcher;
use super::pending::Held;
use super::session::Session;
use crate::store::{Contents, Mark, StoreError, StoreErrorKind};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Saved {
    version: u32,
    session: String,
    remembered: Remembered,
}

#[derive(Serialize, Deserialize)]
struct Remembered {
    revision: u64,
    /// The key and the time of each mark.
    lookups: Vec<(String, u64)>,
    counts: BTreeMap<String, u64>,
    pending: Vec<Held>,
}

impl Remembered {
    fn of(contents: Contents) -> Result<Self, StoreError> {
        let pending = contents
            .parcels
            .iter()
            .map(|parcel| Held::parse(&parcel.value));
        Ok(Self {
            revision: contents.revision,
            lookups: contents
                .marks
                .into_iter()
                .map(|mark| (mark.key, mark.at))
                .collect(),
            counts: contents.tallies,
            pending: pending.collect::<Result<_, _>>()?,
        })
    }

    fn into_contents(self) -> Contents {
        Contents {
            revision: self.revision,
            marks: self
                .lookups
                .into_iter()
                .map(|(key, at)| Mark { key, at })
                .collect(),
            tallies: self.counts,
            parcels: self.pending.iter().map(Held::to_parcel).collect(),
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
        let saved = Saved {
            version: VERSION,
            session: self.id().to_owned(),
            remembered: Remembered::of(ledger.read(self.time()).await?)?,
        };
        Ok(serde_json::json!(saved).to_string())
    }
}

impl Dispatcher {
    /// Takes up a session from [`Session::save`].
    ///
    /// Where the store knows a later state of the session, that state stays, so restoring old text
    /// brings back nothing that was used up. Processes with separate stores cannot know of each
    /// other: there, restore each saved text in one place only.
    ///
    /// # Errors
    /// If the text is no saved session, is of a newer format, or the store cannot be reached.
    pub async fn restore(&self, saved: &str) -> Result<Session, StoreError> {
        let Versioned { version } = parse(saved)?;
        if version != VERSION {
            let message = format!(
                "the session was saved in format {version}, and this release reads format {VERSION}"
            );
            return Err(StoreError::new(StoreErrorKind::UnknownVersion, message));
        }
        let saved: Saved = parse(saved)?;
        let session = self.conversation(saved.session);
        session
            .ledger()?
            .load(&saved.remembered.into_contents(), session.time())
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
