//! What one scope holds in memory, and how a transaction changes it.

use std::collections::BTreeMap;

use super::marks::Marks;
use super::queue::Queue;
use super::tallies::{Tallies, Totals};
use super::usage::{Charge, NOTE_OR_PARCEL_BYTES, RECORD_BYTES, USE_BYTES};
use crate::store::contents::{Contents, Uses};
use crate::store::items::{Entry, Mark, Parcel, Stamp};
use crate::store::scope::{Scope, Time};
use crate::store::transaction::{Check, Effect, Read};
use crate::store::verdict::Failure;
use crate::util::token::random_number;

#[derive(Default)]
pub(super) struct Record {
    pub stamp: Stamp,
    marks: Marks,
    /// Oldest first.
    parcels: Vec<Parcel>,
    /// The revision of each.
    uses: Queue<u64>,
    use_floor: u64,
    tallies: Tallies,
    notes: BTreeMap<String, String>,
    is_as_imported: bool,
    /// When it was last used.
    pub touched: u64,
    /// The longest that an operation has asked for it to be kept, without restrictions and with them.
    retention_ms: u64,
    lifetime_ms: u64,
    /// The length of all its notes' values.
    note_bytes: usize,
    charge: Charge,
    /// A saved copy exists, which could bring back what was used up if this record were gone.
    pub is_saved: bool,
}

/// One thing that a transaction spent.
pub(super) enum Spent {
    Marks { key: String, marks: Vec<Mark> },
    Reset { key: String, earlier: Option<u64> },
    Parcel(Parcel),
    Entry(Entry),
}

impl Record {
    pub(super) fn new(time: Time) -> Self {
        Self {
            stamp: Stamp {
                life: random_number(),
                revision: 0,
            },
            touched: time.now,
            retention_ms: time.retention_ms,
            ..Self::default()
        }
    }

    /// Forgetting a mark or a parcel refuses more, but forgetting a tally would allow more.
    pub(super) fn may_be_forgotten(&self) -> bool {
        self.restrictions() == 0 && !self.is_saved
    }

    /// Whether nothing in it counts any more.
    pub(super) fn has_ended(&self, now: u64) -> bool {
        self.is_idle(now) && self.tallies.last_end() <= Some(now)
    }

    fn is_idle(&self, now: u64) -> bool {
        let has_restrictions = !self.tallies.lasting.0.is_empty() || !self.notes.is_empty();
        let lifetime_ms = if has_restrictions {
            self.lifetime_ms
        } else {
            self.retention_ms
        };
        now.saturating_sub(self.touched) > lifetime_ms
    }

    /// For a record that no ledger has open: frees its marks and parcels if they are all too old.
    /// It gives the time at which to look again.
    pub(super) fn shed(&mut self, now: u64) -> u64 {
        if now.saturating_sub(self.touched) <= self.retention_ms {
            return self.touched.saturating_add(self.retention_ms);
        }
        self.parcels = Vec::new();
        self.forget_marks();
        now.saturating_add(self.retention_ms)
    }

    pub(super) fn forget_marks(&mut self) {
        self.marks = Marks::default();
        self.weigh();
    }

    /// For a record that no ledger has open. Only its timed entries outlive an idle scope.
    pub(super) fn start_again_if_idle(&mut self, time: Time) {
        if self.is_idle(time.now) {
            let mut tallies = std::mem::take(&mut self.tallies);
            tallies.lasting = Totals::default();
            *self = Self {
                tallies,
                charge: std::mem::take(&mut self.charge),
                ..Self::new(time)
            };
            self.weigh();
        }
    }

    /// Brings it up to the present, before an operation.
    pub(super) fn touch(&mut self, scope: &Scope, time: Time) {
        self.retention_ms = self.retention_ms.max(time.retention_ms);
        self.lifetime_ms = self.lifetime_ms.max(scope.lifetime_ms(true, time));
        self.touched = self.touched.max(time.now);
        self.tallies.expire(time.now);
    }

    pub(super) fn set_charge(&mut self, charge: Charge) {
        self.charge = charge;
        self.weigh();
    }

    /// Whether the store or the caller's share is out of bytes, even without what is too old here.
    pub(super) fn is_out_of_bytes(&mut self, scope: &Scope, time: Time) -> bool {
        if self.charge.is_full() {
            self.trim(scope, time);
        }
        self.charge.is_full()
    }

    fn weigh(&mut self) {
        let parcel_bytes: usize = self.parcels.iter().map(|parcel| parcel.value.len()).sum();
        let bytes = RECORD_BYTES
            + self.marks.bytes()
            + self.tallies.bytes()
            + self.uses.len() * USE_BYTES
            + (self.notes.len() + self.parcels.len()) * NOTE_OR_PARCEL_BYTES
            + self.note_bytes
            + parcel_bytes;
        self.charge.set(bytes);
    }

    /// `None` if the check holds.
    pub(super) fn failure(&self, check: &Check, time: Time) -> Option<Failure> {
        let holds = match check {
            Check::Marked {
                any_of,
                within_ms,
                resets,
            } => {
                let oldest = time.oldest(*within_ms);
                let last_reset = resets
                    .iter()
                    .map(|key| self.last_use(key))
                    .max()
                    .unwrap_or(0);
                let mut marks = any_of.iter().flat_map(|key| self.marks.find(key));
                marks.any(|mark| mark.at >= oldest && mark.began >= last_reset)
            }
            Check::Fits(fits) => return self.tallies.failure(fits),
            Check::Holds { key } => self.live_parcels(time).any(|parcel| parcel.key == *key),
        };
        (!holds).then(|| Failure::new(0))
    }

    pub(super) fn has_room(&self, effects: &[&Effect], scope: &Scope) -> bool {
        let needs_room = |effect: &&&Effect| match effect {
            Effect::Add(_, entry) => self.tallies.needs_room(entry),
            Effect::Note { key, .. } => !self.notes.contains_key(key),
            _ => false,
        };
        let needed = effects.iter().filter(needs_room).count();
        needed == 0 || self.restrictions() + needed <= scope.max_restrictions
    }

    fn restrictions(&self) -> usize {
        self.tallies.len() + self.notes.len()
    }

    pub(super) fn apply(&mut self, effects: &[&Effect], scope: &Scope, time: Time) -> Vec<Spent> {
        let mut spent = Vec::new();
        if effects.is_empty() {
            return spent;
        }
        self.advance();
        for effect in effects {
            spent.extend(self.apply_one(effect, time));
        }
        self.trim(scope, time);
        spent
    }

    fn apply_one(&mut self, effect: &Effect, time: Time) -> Option<Spent> {
        match effect {
            Effect::Mark { mark, since } => {
                if since.is_none_or(|since| self.is_unused_since(mark, since)) {
                    self.marks.set(mark.clone());
                }
            }
            Effect::UseUp { key } => {
                self.uses.push(key, self.stamp.revision);
                let marks = self.marks.use_up(key);
                return Some(Spent::Marks {
                    key: key.clone(),
                    marks,
                });
            }
            Effect::Withdraw { keys } => self.marks.withdraw(keys),
            Effect::Narrow { key, aliases } => self.marks.narrow(key, aliases),
            Effect::Reset { key } => {
                let earlier = self.uses.get(key).copied();
                self.uses.push(key, self.stamp.revision);
                return Some(Spent::Reset {
                    key: key.clone(),
                    earlier,
                });
            }
            Effect::Add(_, entry) => {
                self.tallies.add(entry);
                return Some(Spent::Entry(entry.clone()));
            }
            Effect::Subtract(_, entry) => self.tallies.subtract(entry),
            Effect::Put(parcel) => self.put(parcel, time),
            Effect::Take { key } => {
                self.uses.push(key, self.stamp.revision);
                let place = self.parcels.iter().position(|parcel| parcel.key == *key)?;
                return Some(Spent::Parcel(self.parcels.remove(place)));
            }
            Effect::Note { key, value } => {
                let replaced = self.notes.insert(key.clone(), value.clone());
                self.note_bytes += value.len();
                self.note_bytes -= replaced.map_or(0, |value| value.len());
            }
        }
        None
    }

    /// `at` is the stamp of the transaction that spent these.
    pub(super) fn give_back(&mut self, spent: Vec<Spent>, at: Stamp) {
        if spent.is_empty() || at.life != self.stamp.life {
            return;
        }
        self.advance();
        for one in spent {
            match one {
                Spent::Marks { key, marks } => {
                    for mark in marks {
                        let is_last_use = self.uses.get(&key) == Some(&at.revision);
                        if is_last_use
                            && self.is_unused_since(&mark, at)
                            && !self.marks.has(&mark.key)
                        {
                            self.marks.set(mark);
                        }
                    }
                }
                Spent::Reset { key, earlier } => {
                    if self.uses.get(&key) == Some(&at.revision) {
                        self.uses.push(&key, earlier.unwrap_or(self.use_floor));
                    }
                }
                Spent::Parcel(parcel) => {
                    // The same call may have been made again in the meantime.
                    if self.parcels.iter().all(|other| other.tag != parcel.tag) {
                        let place = self.parcels.partition_point(|other| other.at < parcel.at);
                        self.parcels.insert(place, parcel);
                    }
                }
                Spent::Entry(entry) => self.tallies.subtract(&entry),
            }
        }
    }

    pub(super) fn find(&self, read: &Read, time: Time) -> Vec<String> {
        let is_wanted: &dyn Fn(&Parcel) -> bool = match read {
            Read::Parcel { key } => &move |parcel| parcel.key == *key,
            Read::Tagged { tag } => &move |parcel| parcel.tag == *tag,
            Read::Parcels => &|_| true,
            Read::Note { key } => return self.notes.get(key).cloned().into_iter().collect(),
        };
        let found = self.live_parcels(time).filter(|parcel| is_wanted(parcel));
        found.map(|parcel| parcel.value.clone()).collect()
    }

    fn advance(&mut self) {
        self.stamp.revision = self.stamp.revision.saturating_add(1);
        self.is_as_imported = false;
    }

    fn last_use(&self, key: &str) -> u64 {
        self.uses.get(key).copied().unwrap_or(self.use_floor)
    }

    fn is_unused_since(&self, mark: &Mark, since: Stamp) -> bool {
        since.life == self.stamp.life && mark.keys().all(|key| self.last_use(key) <= since.revision)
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

    fn trim(&mut self, scope: &Scope, time: Time) {
        // Another dispatcher on this store may have a longer retention.
        let time = Time {
            retention_ms: self.retention_ms,
            ..time
        };
        self.marks.trim(scope, time);
        while self.uses.len() > scope.max_marks
            && let Some((_, revision)) = self.uses.pop_oldest()
        {
            self.use_floor = self.use_floor.max(revision);
        }
        self.parcels.retain(|parcel| time.keeps(parcel.at));
        let excess = self.parcels.len().saturating_sub(scope.max_parcels);
        self.parcels.drain(..excess);
        self.weigh();
    }

    pub(super) fn contents(&self) -> Contents {
        let uses = self
            .uses
            .iter()
            .map(|(key, &revision)| (key.to_owned(), revision));
        Contents {
            stamp: self.stamp,
            marks: self.marks.oldest_first(),
            parcels: self.parcels.clone(),
            uses: Uses {
                revisions: uses.collect(),
                floor: self.use_floor,
            },
            tallies: self.tallies.lasting.0.clone(),
            timed: self.tallies.entries.clone(),
            notes: self.notes.clone(),
            is_as_imported: self.is_as_imported,
            has_lapsed: false,
        }
    }

    pub(super) fn replace(&mut self, new: &Contents, scope: &Scope, time: Time) {
        self.stamp.revision = new.stamp.revision;
        self.is_as_imported = new.is_as_imported;
        self.tallies = Tallies::default();
        self.tallies.lasting = Totals(new.tallies.clone());
        for entry in &new.timed {
            self.tallies.add(entry);
        }
        self.notes = new.notes.clone();
        self.note_bytes = self.notes.values().map(String::len).sum();
        self.parcels = new.parcels.clone();
        self.marks = Marks::default();
        for mark in &new.marks {
            self.marks.set(mark.clone());
        }
        let mut uses: Vec<(&String, &u64)> = new.uses.revisions.iter().collect();
        uses.sort_by_key(|&(_, revision)| revision);
        self.uses = Queue::default();
        for (key, &revision) in uses {
            self.uses.push(key, revision);
        }
        self.use_floor = new.uses.floor;
        self.trim(scope, time);
    }
}
