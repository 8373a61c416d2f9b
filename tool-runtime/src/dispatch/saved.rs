//! A session as text, to be taken up later or elsewhere.

use serde::{Deserialize, Serialize};

use super::dispatcher::Dispatcher;
use super::session::Session;
use super::store::{Remembered, StoreError};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Saved {
    version: u32,
    session: String,
    remembered: Remembered,
}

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
            remembered: ledger.read(self.time()).await?,
        };
        serde_json::to_string(&saved).map_err(StoreError::new)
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
        let malformed = |error: serde_json::Error| {
            StoreError::new(format_args!("this is not a saved session: {error}"))
        };
        let Versioned { version } = serde_json::from_str(saved).map_err(malformed)?;
        if version != VERSION {
            return Err(StoreError::new(format_args!(
                "the session was saved in format {version}, and this release reads format {VERSION}"
            )));
        }
        let saved: Saved = serde_json::from_str(saved).map_err(malformed)?;
        let session = self.conversation(saved.session);
        session
            .ledger()?
            .load(&saved.remembered, session.time())
            .await?;
        Ok(session)
    }
}
