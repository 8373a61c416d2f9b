//! A scope's contents, as a saved session has them.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::pending::Held;
use crate::store::{Contents, Entry, Mark, Stamp, StoreError, Uses};

#[derive(Serialize, Deserialize)]
pub(super) struct Remembered {
    revision: u64,
    lookups: Vec<Lookup>,
    counts: BTreeMap<String, u64>,
    pending: Vec<Held>,
    #[serde(default, skip_serializing_if = "Uses::is_empty")]
    uses: Uses,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    windows: BTreeSet<Entry>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    facts: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Lookup {
    /// A key and a time.
    Bare(String, u64),
    Detailed(Mark),
}

impl Remembered {
    pub(super) fn of(contents: Contents) -> Result<Self, StoreError> {
        let lookup = |mark: Mark| {
            if mark.aliases.is_empty() {
                Lookup::Bare(mark.key, mark.at)
            } else {
                Lookup::Detailed(mark)
            }
        };
        let pending = contents
            .parcels
            .iter()
            .map(|parcel| Held::parse(&parcel.value));
        Ok(Self {
            revision: contents.stamp.revision,
            lookups: contents.marks.into_iter().map(lookup).collect(),
            counts: contents.tallies,
            pending: pending.collect::<Result<_, _>>()?,
            uses: contents.uses,
            windows: contents.timed,
            facts: contents.notes,
        })
    }

    pub(super) fn into_contents(self, life: u64) -> Contents {
        let mark = |lookup: Lookup| match lookup {
            Lookup::Bare(key, at) => Mark::new(key, at),
            Lookup::Detailed(mark) => mark,
        };
        Contents {
            stamp: Stamp {
                life,
                revision: self.revision,
            },
            marks: self.lookups.into_iter().map(mark).collect(),
            tallies: self.counts,
            parcels: self.pending.iter().map(Held::to_parcel).collect(),
            uses: self.uses,
            timed: self.windows,
            notes: self.facts,
            ..Contents::default()
        }
    }

    /// Whether the first release would lose no restriction by reading it.
    pub(super) fn is_plain(&self) -> bool {
        // Its keys were digests and the names of tools, neither of which has a colon.
        let mut keys = self.counts.keys().chain(self.uses.revisions.keys());
        keys.all(|key| !key.contains(':'))
            && self
                .lookups
                .iter()
                .all(|lookup| matches!(lookup, Lookup::Bare(..)))
            && self.pending.iter().all(|held| held.asked_by.is_empty())
            && self.windows.is_empty()
            && self.facts.is_empty()
    }
}
