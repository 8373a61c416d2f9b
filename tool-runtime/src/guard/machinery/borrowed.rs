//! What a guarded tool's plain strings mean to the tools that its guards compare them with.

use super::path::Path;
use super::pattern::{CallPattern, Key};
use super::reach::Signature;
use super::renaming::Renaming;
use crate::schema::meaning::Meaning;

/// A ban, a reset and a use read a plain string as the other tool does, or another spelling of the
/// value would get round them.
#[derive(Clone, Default)]
pub(crate) struct BorrowedMeanings(Vec<Borrowed>);

#[derive(Clone)]
struct Borrowed {
    tool: String,
    key: Key,
    meaning: Meaning,
}

impl BorrowedMeanings {
    /// A permission borrows nothing, since its body gets the plain string.
    pub(in crate::guard) const NONE: &Self = &Self(Vec::new());

    /// Notes the meanings for the keys of `pattern`, which a guard of `own` has.
    pub(crate) fn add(&mut self, pattern: &CallPattern, own: Signature<'_>, other: Signature<'_>) {
        let is_plain = |mine: &Path| own.reach(mine).is_ok_and(|reach| reach.meaning().is_none());
        for key in &pattern.keys {
            let theirs = other.reach(&key.theirs).ok();
            if let Some(meaning) = theirs.and_then(|reach| reach.only_meaning())
                && key.my_path().is_some_and(is_plain)
            {
                self.set(Borrowed {
                    tool: pattern.tool.clone(),
                    key: key.clone(),
                    meaning,
                });
            }
        }
    }

    pub(super) fn absorb(&mut self, other: &Self) {
        for borrowed in &other.0 {
            self.set(borrowed.clone());
        }
    }

    pub(crate) fn rename(&mut self, renaming: &Renaming<'_>) {
        for borrowed in &mut self.0 {
            borrowed.tool = renaming.name(&borrowed.tool);
        }
    }

    fn set(&mut self, new: Borrowed) {
        self.0.retain(|old| !old.is_for(&new.tool, &new.key));
        self.0.push(new);
    }

    pub(super) fn get(&self, tool: &str, key: &Key) -> Option<Meaning> {
        let borrowed = self.0.iter().find(|one| one.is_for(tool, key))?;
        Some(borrowed.meaning)
    }
}

impl Borrowed {
    fn is_for(&self, tool: &str, key: &Key) -> bool {
        self.tool == tool && self.key == *key
    }
}
