//! The error for a catalog, calls, cases or results file that cannot be used.

use std::fmt::{self, Display};

/// Why a file cannot be read as what it was given for.
#[derive(Clone, Debug)]
pub struct FileError(String);

impl FileError {
    pub(crate) fn new(cause: impl Display) -> Self {
        Self(cause.to_string())
    }
}

impl Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for FileError {}
