//! The problems of one value, bounded in number.

use crate::error::Problem;

const MAX_PROBLEMS: usize = 20;

/// The first problems found, and a count of the others.
#[derive(Debug, Default)]
pub(crate) struct Problems {
    pub listed: Vec<Problem>,
    pub unlisted: usize,
}

impl Problems {
    /// A problem that will not be listed is not worded either.
    pub(crate) fn add(&mut self, problem: impl FnOnce() -> Problem) {
        if self.listed.len() < MAX_PROBLEMS {
            self.listed.push(problem());
        } else {
            self.unlisted += 1;
        }
    }
}
