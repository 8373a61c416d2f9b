//! What the suite says of a store that fails it.

use std::error::Error;
use std::fmt::{self, Debug, Display};

/// The cases that a store failed. Its message has a line for each, with what was expected.
pub struct SuiteError {
    pub(super) failed: Vec<FailedCase>,
    pub(super) cases: usize,
}

pub(super) struct FailedCase {
    pub name: &'static str,
    pub reason: String,
}

impl SuiteError {
    /// The names of the failed cases. A later release may add cases, and rename them.
    pub fn failed_cases(&self) -> impl Iterator<Item = &str> {
        self.failed.iter().map(|case| case.name)
    }
}

impl Display for SuiteError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let failed = self.failed.len();
        write!(f, "the store failed {failed} of {} cases:", self.cases)?;
        for case in &self.failed {
            write!(f, "\n  {}: {}", case.name, case.reason)?;
        }
        Ok(())
    }
}

/// It is the message, since that is what `unwrap` and a test that returns an error should print.
impl Debug for SuiteError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl Error for SuiteError {}
