//! All that one scope holds, and how a saved copy of it is taken in.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::transaction::{Parcel, Stamp};

#[derive(Clone, Default)]
pub(crate) struct Contents {
    pub stamp: Stamp,
    /// Oldest first.
    pub marks: Vec<Mark>,
    /// Oldest first.
    pub parcels: Vec<Parcel>,
    pub uses: Uses,
    pub tallies: BTreeMap<String, u64>,
    /// They are those of a copy that names no store, and nothing has changed them since.
    pub is_as_imported: bool,
    /// The store has found that it may have lost changes to them.
    pub has_lapsed: bool,
}

#[derive(Clone)]
pub(crate) struct Mark {
    pub key: String,
    pub at: u64,
}

/// The latest uses. It is part of a saved session's format.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Uses {
    /// The revision at which each key was last used.
    pub revisions: BTreeMap<String, u64>,
    /// Uses up to this revision may have been forgotten.
    pub floor: u64,
}

impl Uses {
    pub(crate) fn is_empty(&self) -> bool {
        self.revisions.is_empty() && self.floor == 0
    }
}

impl Contents {
    /// These contents with what `copy` adds to them, or `None` if it adds nothing.
    ///
    /// `copied_from` names the store that the copy was saved from, and `store` is this one's name.
    pub(crate) fn merged(
        &self,
        copy: &Self,
        copied_from: Option<&str>,
        store: &str,
    ) -> Option<Self> {
        let is_own = copied_from == Some(store);
        if is_own && copy.stamp.life == self.stamp.life {
            return None;
        }
        let mut merged = self.clone();
        for (key, &amount) in &copy.tallies {
            let tally = merged.tallies.entry(key.clone()).or_default();
            *tally = amount.max(*tally);
        }

        // A permission that is in this store's own copy, and no longer here, may have been used.
        let is_trusted = !is_own && !self.has_lapsed && copy.uses.floor >= self.uses.floor;
        if is_trusted && copy.stamp.revision > self.stamp.revision {
            merged.take_permissions(copy);
            merged.stamp.revision = copy.stamp.revision;
            merged.is_as_imported = copied_from.is_none() && self.stamp.revision == 0;
        } else if merged.tallies != self.tallies {
            merged.stamp.revision = self.stamp.revision.saturating_add(1);
            merged.is_as_imported = false;
        } else {
            return None;
        }
        Some(merged)
    }

    /// Leaves out whatever was used here without the copy's knowledge.
    fn take_permissions(&mut self, copy: &Self) {
        let is_unused = |key: &String| copy.uses.revisions.get(key) >= self.uses.revisions.get(key);
        self.marks = copy.marks.clone();
        self.marks.retain(|mark| is_unused(&mark.key));
        self.parcels = copy.parcels.clone();
        self.parcels.retain(|parcel| is_unused(&parcel.key));

        self.uses.floor = copy.uses.floor;
        for (key, &revision) in &copy.uses.revisions {
            let own = self.uses.revisions.entry(key.clone()).or_default();
            *own = revision.max(*own);
        }
    }
}
