//! Measures and improves a catalog, your own or one read from a file: lint, diff, cost, check, eval.

mod check;
#[cfg(feature = "tokenizer")]
mod cost;
mod diff;
#[cfg(feature = "agent")]
pub mod eval;
mod file;
pub(crate) mod lines;
mod lint;
mod snapshot;

use std::fmt::{self, Display};

pub use self::check::Checker;
#[cfg(feature = "cli")]
pub(crate) use self::check::Recorded;
#[cfg(feature = "tokenizer")]
pub use self::cost::{Cost, cost};
pub use self::diff::{Change, Severity, diff};
#[cfg(feature = "cli")]
pub(crate) use self::file::MAX_FILE_BYTES;
pub use self::file::{Loaded, load};
#[cfg(feature = "cli")]
pub(crate) use self::lint::known as lint_rule;
pub use self::lint::{Finding, Lint, LintRule};
pub use self::snapshot::{assert_snapshot, snapshot};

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
