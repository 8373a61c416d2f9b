//! What one scope holds in memory, and how a transaction changes it.

use std::collections::{BTreeMap, HashMap, VecDeque};

use crate::store::backend::{Contents, Mark};
use crate::store::scope::{Scope, Time};
use crate::store::transaction::{Check, Effect, Parcel, Transaction, Verdict};

#[derive(Default)]
pub(super) struct Record {
    revision: u64,
    marks: Marks,
    tallies: BTreeMap<String, u64>,
    parcels: VecDeque<Parcel>,
    /// When it was last used.
    pub touched: u64,
    /// A saved copy exists, which could bring back what was used up if this record were gone.
    pub is_saved: bool,
}

impl Record {
    pub(super) fn new(time: Time) -> Self {
        Self {
            touched: time.now,
            ..Self::default()
        }
    }

    /// Forgetting a mark or a parcel refuses more, but forgetting a tally would allow more.
    pub(super) fn may_be_forgotten(&self) -> bool {
        self.tallies.is_empty() && !self.is_saved
    }

    pub(super) fn transact(
        &mut self,
        transaction: &Transaction,
        scope: &Scope,
        time: Time,
    ) -> Verdict {
        if let Some(check) = transaction
            .checks
            .iter()
            .position(|check| !self.holds(check, time))
        {
            return Verdict::Refused { check };
        }
        let mut taken = Vec::new();
        for effect in &transaction.effects {
            match effect {
                Effect::Mark { key } => self.marks.set(key, time.now, scope.max_marks),
                Effect::Unmark { key } => self.marks.remove(key),
                Effect::Add { key, amount } => {
                    let tally = self.tallies.entry(key.clone()).or_default();
                    *tally = tally.saturating_add(*amount);
                }
                Effect::Put(parcel) => self.put(parcel, scope.max_parcels),
                Effect::Take { key } => taken.extend(self.take(key)),
            }
        }
        if !transaction.effects.is_empty() {
            self.revision = self.revision.saturating_add(1);
        }
        Verdict::Committed { taken }
    }

    fn holds(&self, check: &Check, time: Time) -> bool {
        match check {
            Check::Marked { key, within_ms } => self
                .marks
                .time_of(key)
                .is_some_and(|at| at >= time.oldest(*within_ms)),
            Check::Fits { key, amount, max } => {
                let tally = self.tallies.get(key).copied().unwrap_or(0);
                tally.saturating_add(*amount) <= *max
            }
            Check::Holds { key } => self.parcels.iter().any(|parcel| parcel.key == *key),
        }
    }

    fn put(&mut self, parcel: &Parcel, capacity: usize) {
        self.take(&parcel.key);
        if self.parcels.len() >= capacity {
            self.parcels.pop_front();
        }
        self.parcels.push_back(parcel.clone());
    }

    fn take(&mut self, key: &str) -> Option<String> {
        let index = self.parcels.iter().position(|parcel| parcel.key == key)?;
        self.parcels.remove(index).map(|parcel| parcel.value)
    }

    pub(super) fn contents(&self) -> Contents {
        Contents {
            revision: self.revision,
            marks: self.marks.oldest_first(),
            tallies: self.tallies.clone(),
            parcels: self.parcels.iter().cloned().collect(),
        }
    }

    pub(super) fn load(&mut self, contents: &Contents, scope: &Scope) {
        self.is_saved = true;
        if contents.revision <= self.revision {
            return;
        }
        self.revision = contents.revision;
        self.tallies = contents.tallies.clone();
        self.parcels = contents.parcels.iter().cloned().collect();
        self.marks = Marks::default();
        for mark in &contents.marks {
            self.marks.set(&mark.key, mark.at, scope.max_marks);
        }
    }
}

/// Marks in the order that they were set, which their times do not give if the clock stands still.
#[derive(Default)]
struct Marks {
    by_key: HashMap<String, Placed>,
    by_place: BTreeMap<u64, String>,
}

struct Placed {
    at: u64,
    place: u64,
}

impl Marks {
    fn time_of(&self, key: &str) -> Option<u64> {
        self.by_key.get(key).map(|mark| mark.at)
    }

    fn set(&mut self, key: &str, at: u64, capacity: usize) {
        self.remove(key);
        let place = self
            .by_place
            .last_key_value()
            .map_or(0, |(last, _)| last + 1);
        self.by_place.insert(place, key.to_owned());
        self.by_key.insert(key.to_owned(), Placed { at, place });
        if self.by_key.len() > capacity
            && let Some((_, oldest)) = self.by_place.pop_first()
        {
            self.by_key.remove(&oldest);
        }
    }

    fn remove(&mut self, key: &str) {
        if let Some(mark) = self.by_key.remove(key) {
            self.by_place.remove(&mark.place);
        }
    }

    fn oldest_first(&self) -> Vec<Mark> {
        let keys = self.by_place.values();
        keys.map(|key| Mark {
            key: key.clone(),
            at: self.by_key[key].at,
        })
        .collect()
    }
}
