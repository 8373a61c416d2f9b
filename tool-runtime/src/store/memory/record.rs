//! What one scope holds in memory, and how a transaction changes it.

use std::collections::BTreeMap;

use super::queue::Queue;
use crate::store::contents::{Contents, Mark, Uses};
use crate::store::scope::{Scope, Time};
use crate::store::transaction::{Check, Effect, Parcel, Read, Stamp};
use crate::token::random_number;

#[derive(Default)]
pub(super) struct Record {
    pub stamp: Stamp,
    /// The time of each.
    marks: Queue<u64>,
    /// Oldest first.
    parcels: Vec<Parcel>,
    /// The revision of each.
    uses: Queue<u64>,
    use_floor: u64,
    tallies: BTreeMap<String, u64>,
    is_as_imported: bool,
    /// When it was last used.
    pub touched: u64,
    /// A saved copy exists, which could bring back what was used up if this record were gone.
    pub is_saved: bool,
}

/// One thing that a transaction spent.
pub(super) enum Spent {
    Mark(Mark),
    Parcel(Parcel),
    Amount { key: String, amount: u64 },
}

impl Record {
    pub(super) fn new(time: Time) -> Self {
        Self {
            stamp: Stamp {
                life: random_number(),
                revision: 0,
            },
            touched: time.now,
            ..Self::default()
        }
    }

    /// Forgetting a mark or a parcel refuses more, but forgetting a tally would allow more.
    pub(super) fn may_be_forgotten(&self) -> bool {
        self.tallies.is_empty() && !self.is_saved
    }

    pub(super) fn holds(&self, check: &Check, time: Time) -> bool {
        match check {
            Check::Marked { key, within_ms } => {
                let at = self.marks.get(key);
                at.is_some_and(|&at| at >= time.oldest(*within_ms))
            }
            Check::Fits { key, amount, max } => {
                let tally = self.tallies.get(key).copied().unwrap_or(0);
                tally.saturating_add(*amount) <= *max
            }
            Check::Holds { key } => self.live_parcels(time).any(|parcel| parcel.key == *key),
        }
    }

    pub(super) fn apply(&mut self, effects: &[Effect], scope: &Scope, time: Time) -> Vec<Spent> {
        let mut spent = Vec::new();
        if effects.is_empty() {
            return spent;
        }
        self.advance();
        for effect in effects {
            match effect {
                Effect::Mark { key, at, since } => {
                    if since.is_none_or(|since| self.is_unused_since(key, since)) {
                        self.marks.push(key, *at);
                    }
                }
                Effect::UseUp { key } => {
                    self.uses.push(key, self.stamp.revision);
                    if let Some(at) = self.marks.remove(key) {
                        let key = key.clone();
                        spent.push(Spent::Mark(Mark { key, at }));
                    }
                }
                Effect::Add { key, amount } => {
                    let tally = self.tallies.entry(key.clone()).or_default();
                    *tally = tally.saturating_add(*amount);
                    spent.push(Spent::Amount {
                        key: key.clone(),
                        amount: *amount,
                    });
                }
                Effect::Put(parcel) => self.put(parcel, time),
                Effect::Take { key } => {
                    self.uses.push(key, self.stamp.revision);
                    let taken = self.parcels.extract_if(.., |parcel| parcel.key == *key);
                    spent.extend(taken.map(Spent::Parcel));
                }
            }
        }
        self.trim(scope);
        spent
    }

    /// `at` is the stamp of the transaction that spent these.
    pub(super) fn give_back(&mut self, spent: Vec<Spent>, at: Stamp) {
        if at.life != self.stamp.life {
            return;
        }
        self.advance();
        for one in spent {
            match one {
                Spent::Mark(mark) => {
                    let is_last_use = self.uses.get(&mark.key) == Some(&at.revision);
                    if is_last_use && self.marks.get(&mark.key).is_none() {
                        self.marks.push(&mark.key, mark.at);
                    }
                }
                Spent::Parcel(parcel) => {
                    // The same call may have been made again in the meantime.
                    if self.parcels.iter().all(|other| other.tag != parcel.tag) {
                        let place = self.parcels.partition_point(|other| other.at < parcel.at);
                        self.parcels.insert(place, parcel);
                    }
                }
                Spent::Amount { key, amount } => {
                    if let Some(tally) = self.tallies.get_mut(&key) {
                        *tally = tally.saturating_sub(amount);
                    }
                }
            }
        }
    }

    pub(super) fn find(&self, read: &Read, time: Time) -> impl Iterator<Item = String> {
        let is_wanted = move |parcel: &&Parcel| match read {
            Read::Parcel { key } => parcel.key == *key,
            Read::Tagged { tag } => parcel.tag == *tag,
            Read::Parcels => true,
        };
        let found = self.live_parcels(time).filter(is_wanted);
        found.map(|parcel| parcel.value.clone())
    }

    fn advance(&mut self) {
        self.stamp.revision = self.stamp.revision.saturating_add(1);
        self.is_as_imported = false;
    }

    fn is_unused_since(&self, key: &str, since: Stamp) -> bool {
        let last_use = self.uses.get(key).copied().unwrap_or(self.use_floor);
        since.life == self.stamp.life && last_use <= since.revision
    }

    fn live_parcels(&self, time: Time) -> impl Iterator<Item = &Parcel> {
        self.parcels
            .iter()
            .filter(move |parcel| time.keeps(parcel.at))
    }

    fn put(&mut self, parcel: &Parcel, time: Time) {
        if let Some(own) = self.parcels.iter_mut().find(|own| own.key == parcel.key) {
            *own = parcel.clone();
        } else if self.live_parcels(time).all(|other| other.tag != parcel.tag) {
            self.parcels.push(parcel.clone());
        }
    }

    fn trim(&mut self, scope: &Scope) {
        while self.marks.len() > scope.max_marks {
            self.marks.pop_oldest();
        }
        while self.uses.len() > scope.max_marks
            && let Some((_, revision)) = self.uses.pop_oldest()
        {
            self.use_floor = self.use_floor.max(revision);
        }
        let excess = self.parcels.len().saturating_sub(scope.max_parcels);
        self.parcels.drain(..excess);
    }

    pub(super) fn contents(&self) -> Contents {
        let mut marks = Vec::new();
        for (key, &at) in self.marks.iter() {
            let key = key.to_owned();
            marks.push(Mark { key, at });
        }
        let uses = self
            .uses
            .iter()
            .map(|(key, &revision)| (key.to_owned(), revision));
        Contents {
            stamp: self.stamp,
            marks,
            parcels: self.parcels.clone(),
            uses: Uses {
                revisions: uses.collect(),
                floor: self.use_floor,
            },
            tallies: self.tallies.clone(),
            is_as_imported: self.is_as_imported,
            has_lapsed: false,
        }
    }

    pub(super) fn replace(&mut self, new: &Contents, scope: &Scope) {
        self.stamp.revision = new.stamp.revision;
        self.is_as_imported = new.is_as_imported;
        self.tallies = new.tallies.clone();
        self.parcels = new.parcels.clone();
        self.marks = Queue::default();
        for mark in &new.marks {
            self.marks.push(&mark.key, mark.at);
        }
        let mut uses: Vec<(&String, &u64)> = new.uses.revisions.iter().collect();
        uses.sort_by_key(|&(_, revision)| revision);
        self.uses = Queue::default();
        for (key, &revision) in uses {
            self.uses.push(key, revision);
        }
        self.use_floor = new.uses.floor;
        self.trim(scope);
    }
}
