//! The tallies of one scope. Each keeps a running total, so a check never goes through its entries.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::usage::{COUNTER_BYTES, TIMED_ENTRY_BYTES};
use crate::store::items::{Entry, member_key};
use crate::store::transaction::Fits;
use crate::store::verdict::{Failure, MAX_SEARCHED_ENTRIES};

#[derive(Default)]
pub(super) struct Tallies {
    pub lasting: Totals,
    timed: Totals,
    pub entries: BTreeSet<Entry>,
    /// The same entries, by when they end.
    ends: BTreeSet<(Option<u64>, Entry)>,
}

/// Each tally's total, and the count of each of its members. It holds no zeros.
#[derive(Default)]
pub(super) struct Totals(pub BTreeMap<String, u64>);

impl Tallies {
    pub(super) fn len(&self) -> usize {
        self.lasting.0.len() + self.entries.len()
    }

    pub(super) fn needs_room(&self, entry: &Entry) -> bool {
        let key = match &entry.member {
            Some(member) => &member_key(&entry.key, member),
            None => &entry.key,
        };
        entry.until.is_some() || self.lasting.get(key) == 0
    }

    pub(super) fn add(&mut self, entry: &Entry) {
        if entry.until.is_none() {
            self.lasting.add(entry);
        } else if self.entries.insert(entry.clone()) {
            self.ends.insert((entry.until, entry.clone()));
            self.timed.add(entry);
        }
    }

    pub(super) fn subtract(&mut self, entry: &Entry) {
        if entry.until.is_none() {
            self.lasting.subtract(entry);
        } else if self.entries.remove(entry) {
            self.ends.remove(&(entry.until, entry.clone()));
            self.timed.subtract(entry);
        }
    }

    pub(super) fn expire(&mut self, now: u64) {
        while let Some((until, entry)) = self.ends.first()
            && *until <= Some(now)
        {
            self.subtract(&entry.clone());
        }
    }

    /// When the last timed entry ends.
    pub(super) fn last_end(&self) -> Option<u64> {
        self.ends.last()?.0
    }

    pub(super) fn bytes(&self) -> usize {
        let counters = self.lasting.0.len() + self.timed.0.len();
        counters * COUNTER_BYTES + self.entries.len() * TIMED_ENTRY_BYTES
    }

    /// `None` if it fits.
    pub(super) fn failure(&self, fits: &Fits) -> Option<Failure> {
        let totals = if fits.is_timed {
            &self.timed
        } else {
            &self.lasting
        };
        let is_new = |member: &&String| totals.get(&member_key(&fits.key, member)) == 0;
        let total = totals.get(&fits.key);
        let new_members = fits.members.iter().filter(is_new).count();
        let excess = fits.excess(total, new_members as u64);
        if excess == 0 {
            return None;
        }
        Some(Failure {
            check: 0,
            total,
            fits_at: self.when_freed(fits, excess),
        })
    }

    /// When the entries that have ended will make up `excess`.
    fn when_freed(&self, fits: &Fits, excess: u64) -> Option<u64> {
        if fits.amount + fits.members.len() as u64 > fits.max {
            return None;
        }
        let edge = |until| Entry {
            key: fits.key.clone(),
            until,
            call: String::new(),
            member: None,
            amount: 0,
        };
        let mut entries = self.entries.range(edge(None)..edge(Some(u64::MAX)));
        let own_members: BTreeSet<&String> = fits.members.iter().collect();
        let mut ended: HashMap<&str, u64> = HashMap::new();
        let mut freed: u64 = 0;
        for entry in entries.by_ref().take(MAX_SEARCHED_ENTRIES) {
            if let Some(member) = &entry.member {
                let count = ended.entry(member).or_default();
                *count += 1;
                // A member of the call's own would only be added again.
                let is_gone = *count == self.timed.get(&member_key(&fits.key, member));
                if !is_gone || own_members.contains(member) {
                    continue;
                }
            }
            freed = freed.saturating_add(entry.amount);
            if freed >= excess {
                return entry.until;
            }
        }
        entries.next_back()?.until
    }
}

impl Totals {
    fn get(&self, key: &str) -> u64 {
        self.0.get(key).copied().unwrap_or(0)
    }

    fn set(&mut self, key: &str, total: u64) {
        if total == 0 {
            self.0.remove(key);
        } else if let Some(known) = self.0.get_mut(key) {
            *known = total;
        } else {
            self.0.insert(key.to_owned(), total);
        }
    }

    fn add(&mut self, entry: &Entry) {
        if let Some(member) = &entry.member {
            let key = member_key(&entry.key, member);
            let earlier = self.get(&key);
            self.set(&key, earlier.saturating_add(1));
            if earlier > 0 {
                return;
            }
        }
        self.set(
            &entry.key,
            self.get(&entry.key).saturating_add(entry.amount),
        );
    }

    fn subtract(&mut self, entry: &Entry) {
        if let Some(member) = &entry.member {
            let key = member_key(&entry.key, member);
            let earlier = self.get(&key);
            self.set(&key, earlier.saturating_sub(1));
            if earlier != 1 {
                return;
            }
        }
        self.set(
            &entry.key,
            self.get(&entry.key).saturating_sub(entry.amount),
        );
    }
}
