//! All that one scope holds, and how a saved copy of it is taken in.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::items::{Entry, Mark, Parcel, Stamp};

/// All that one scope holds. A store starts from `Contents::default()`, and fills in the fields.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Contents {
    /// The scope's stamp.
    pub stamp: Stamp,
    /// The marks, oldest first. Those older than the retention may be left out.
    pub marks: Vec<Mark>,
    /// The parcels, oldest first. Those that are not live may be left out.
    pub parcels: Vec<Parcel>,
    /// The uses.
    pub uses: Uses,
    /// The [counters](Entry) of the tallies that are not timed, members' included. None is 0.
    pub tallies: BTreeMap<String, u64>,
    /// The timed entries that have not ended.
    pub timed: BTreeSet<Entry>,
    /// The value of each note.
    pub notes: BTreeMap<String, String>,
    /// They are those of a copy that names no store, and nothing has changed them since. A store
    /// that does not keep this only saves such a copy under its own name.
    pub(crate) is_as_imported: bool,
    /// The store has found that it may have lost changes to this scope. It is always `false` for a
    /// database that never loses a commit.
    ///
    /// After a failover to a replica that was behind, a mark or a parcel that is here may have been
    /// spent. A store that finds this out must delete the scope's marks, parcels and uses, draw a
    /// new [life](Stamp::life), and report `true` here until the scope ends. No saved session then
    /// brings a permission back.
    pub has_lapsed: bool,
}

/// When keys were last used up, taken or reset. It keeps a lookup that began before a use from
/// counting after that use.
///
/// A key's *last use* is its entry in `revisions`, or the `floor` if it has no entry.
// It is part of a saved session's format.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Uses {
    /// The revision at which each key was last used.
    pub revisions: BTreeMap<String, u64>,
    /// The greatest revision of any use that has been forgotten, or 0.
    pub floor: u64,
}

impl Uses {
    pub(crate) fn is_empty(&self) -> bool {
        self.revisions.is_empty() && self.floor == 0
    }
}

impl Contents {
    pub(crate) fn only_tallies(self) -> Self {
        Self {
            stamp: Stamp {
                revision: 0,
                ..self.stamp
            },
            tallies: self.tallies,
            timed: self.timed,
            ..Self::default()
        }
    }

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
        merged.take_restrictions(copy);

        // A permission that is in this store's own copy, and no longer here, may have been used.
        let is_trusted = !is_own && !self.has_lapsed && copy.uses.floor >= self.uses.floor;
        if is_trusted && copy.stamp.revision > self.stamp.revision {
            merged.take_permissions(copy);
            merged.notes.extend(copy.notes.clone());
            merged.is_as_imported = copied_from.is_none() && self.stamp.revision == 0;
        } else if merged.tallies != self.tallies
            || merged.timed != self.timed
            || merged.notes != self.notes
        {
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
        self.marks.retain(|mark| mark.keys().all(is_unused));
        self.parcels = copy.parcels.clone();
        self.parcels.retain(|parcel| is_unused(&parcel.key));

        // Nothing orders such a use among the copy's events, so it is put after all of them.
        let unknown: Vec<String> = self
            .uses
            .revisions
            .keys()
            .filter(|key| !is_unused(key))
            .cloned()
            .collect();
        self.stamp.revision = copy
            .stamp
            .revision
            .saturating_add(u64::from(!unknown.is_empty()));
        self.uses = copy.uses.clone();
        for key in unknown {
            self.uses.revisions.insert(key, self.stamp.revision);
        }
    }

    /// Both may hold the same calls, so a tally becomes the larger of the two, and not their sum.
    fn take_restrictions(&mut self, copy: &Self) {
        let mut members: BTreeMap<String, u64> = BTreeMap::new();
        for (key, &amount) in &copy.tallies {
            let tally = self.tallies.entry(key.clone()).or_default();
            *tally = amount.max(*tally);
        }
        for (tally, _member) in self.tallies.keys().filter_map(|key| key.split_once('/')) {
            *members.entry(tally.to_owned()).or_default() += 1;
        }
        self.tallies.extend(members);

        self.timed.extend(copy.timed.iter().cloned());
        for (key, value) in &copy.notes {
            self.notes
                .entry(key.clone())
                .or_insert_with(|| value.clone());
        }
    }
}
