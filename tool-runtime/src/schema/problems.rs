//! The problems of one value, bounded in number.

use crate::error::Problem;
use crate::messages::Language;

const MAX_PROBLEMS: usize = 20;

/// The first problems found, and a count of the others.
#[derive(Debug)]
pub(crate) struct Problems {
    pub listed: Vec<Problem>,
    pub unlisted: usize,
    pub language: Language,
}

impl Problems {
    pub(crate) fn new(language: Language) -> Self {
        Self {
            listed: Vec::new(),
            unlisted: 0,
            language,
        }
    }

    /// A problem that will not be listed is not worded either.
    pub(crate) fn add(&mut self, problem: impl FnOnce(Language) -> Problem) {
        if self.listed.len() < MAX_PROBLEMS {
            self.listed.push(problem(self.language));
        } else {
            self.unlisted += 1;
        }
    }
}
