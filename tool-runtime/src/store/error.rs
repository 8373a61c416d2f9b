//! Why a store did not do what it was asked.

use std::error::Error;

use crate::util::cause::Cause;

/// Why a session's memory cannot be reached, saved or restored.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct StoreError {
    kind: StoreErrorKind,
    message: String,
    source: Option<Cause>,
}

/// The kinds of [`StoreError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StoreErrorKind {
    /// The store cannot work as it is set up, so trying again does not help. Its URL or its server's
    /// settings are wrong, a key or a tokio runtime is missing, it was asked for something that it
    /// does not know, or a saved session is another caller's.
    Configuration,
    /// The store cannot be reached, is out of memory, or answered with an error. A later try may succeed.
    Unavailable,
    /// The store has no room for another conversation, or for another count or fact in one.
    Full,
    /// The text is no saved session, or an entry of the store cannot be read.
    Malformed,
    /// The session was saved in a format that this release does not know.
    UnknownVersion,
}

impl StoreError {
    /// An error of this kind. The message is for the log, and no model reads it.
    pub fn new(kind: StoreErrorKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
            source: None,
        }
    }

    pub(super) fn no_room_for_restrictions() -> Self {
        let message = "a conversation or a caller has as many counts and facts as it may keep";
        Self::new(StoreErrorKind::Full, message)
    }

    /// An error that says what `source` says, and keeps it as its source.
    pub fn from_source(kind: StoreErrorKind, source: impl Error + Send + Sync + 'static) -> Self {
        Self::new(kind, source.to_string()).caused_by(source)
    }

    pub(crate) fn caused_by(self, source: impl Error + Send + Sync + 'static) -> Self {
        Self {
            source: Some(Cause::new(source)),
            ..self
        }
    }

    /// What kind of failure it is.
    pub fn kind(&self) -> StoreErrorKind {
        self.kind
    }
}
