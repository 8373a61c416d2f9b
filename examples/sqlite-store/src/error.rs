//! What can go wrong, and what the library is told.

use tool_runtime::{StoreError, StoreErrorKind};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
    #[error("the scope has no room for another count or fact")]
    Full,
    #[error("this store does not know that kind of {0}")]
    Unknown(&'static str),
}

impl From<Error> for StoreError {
    fn from(error: Error) -> Self {
        let kind = match error {
            Error::Sqlite(_) => StoreErrorKind::Unavailable,
            Error::Full => StoreErrorKind::Full,
            Error::Unknown(_) => StoreErrorKind::Configuration,
        };
        StoreError::from_source(kind, error)
    }
}
