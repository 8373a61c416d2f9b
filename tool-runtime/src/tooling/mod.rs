//! Measures and improves a catalog, your own or one read from a file: lint, diff, cost, check
//! and eval.

mod check;
#[cfg(feature = "tokenizer")]
mod cost;
mod diff;

mod error;
#[cfg(feature = "agent")]
pub mod eval;
mod file;
pub(crate) mod lines;
mod lint;
mod recorded;
mod snapshot;
mod stand_in;
mod traffic;

pub use self::check::Checker;
#[cfg(feature = "tokenizer")]
pub use self::cost::{Cost, cost};
pub use self::diff::{Change, Severity, diff};
pub use self::error::{FileError, FileErrorKind};
#[cfg(feature = "cli")]
pub(crate) use self::file::MAX_FILE_BYTES;
pub use self::file::{Loaded, load};
pub use self::lint::{Finding, Lint, LintRule};
#[cfg(feature = "cli")]
pub(crate) use self::recorded::Recorded;
pub use self::snapshot::{assert_snapshot, snapshot};
