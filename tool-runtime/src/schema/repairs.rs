//! The repairs of one call, bounded in number.

use super::path::ValuePath;
use crate::error::Repair;
use crate::messages::{Language, Mended};

const MAX_REPAIRS: usize = 100;

/// The repairs made so far, and whether any may be made.
pub(crate) struct Repairs {
    pub allowed: bool,
    /// A repair may not make the arguments deeper than this.
    pub(super) max_depth: usize,
    pub language: Language,
    listed: Vec<Repair>,
    unlisted: usize,
    /// The paths of whole numbers written as floats so large that the sender may have rounded them.
    inexact: Vec<String>,
}

impl Repairs {
    pub(crate) fn new(allowed: bool, max_depth: usize, language: Language) -> Self {
        Self {
            allowed,
            max_depth,
            language,
            listed: Vec::new(),
            unlisted: 0,
            inexact: Vec::new(),
        }
    }

    pub(crate) fn add(&mut self, path: &ValuePath<'_>, what: Mended) {
        if self.listed.len() < MAX_REPAIRS {
            self.listed
                .push(Repair::new(path.render(), what, self.language));
        } else {
            self.unlisted += 1;
        }
    }

    pub(super) fn add_inexact(&mut self, path: &ValuePath<'_>) {
        if self.inexact.len() < MAX_REPAIRS {
            self.inexact.push(path.render());
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.listed.is_empty()
    }

    pub(crate) fn inexact(&self) -> &[String] {
        &self.inexact
    }

    pub(crate) fn into_list(mut self) -> Vec<Repair> {
        if self.unlisted > 0 {
            let more = Mended::More {
                count: self.unlisted,
            };
            self.listed.push(Repair::new("", more, self.language));
        }
        self.listed
    }

    pub(super) fn absorb(&mut self, other: Self) {
        self.listed.extend(other.listed);
        self.unlisted += other.unlisted + self.listed.len().saturating_sub(MAX_REPAIRS);
        self.listed.truncate(MAX_REPAIRS);
        self.inexact.extend(other.inexact);
        self.inexact.truncate(MAX_REPAIRS);
    }
}
