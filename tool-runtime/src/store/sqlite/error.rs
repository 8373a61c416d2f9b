//! What can go wrong in SQLite, and what the rest of the library is told.

use rusqlite::ErrorCode;

use crate::store::error::{StoreError, StoreErrorKind};

pub(super) type Result<T> = rusqlite::Result<T>;

/// It is no `From`, which would make rusqlite a part of the public API.
pub(super) fn store_error(error: rusqlite::Error) -> StoreError {
    let kind = match error.sqlite_error_code() {
        Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt) => StoreErrorKind::Malformed,
        _ => StoreErrorKind::Unavailable,
    };
    StoreError::new(kind, format!("SQLite: {error}")).caused_by(error)
}
