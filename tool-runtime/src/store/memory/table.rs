//! The records of all scopes, bounded in number and in bytes, with a share for each caller.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex};

use super::record::Record;
use super::usage::{Charge, Usage};
use crate::store::error::{StoreError, StoreErrorKind};
use crate::store::scope::{Scope, Time};
use crate::util::sync::lock;

/// After a sweep that freed nothing, the next waits this long, so that refusing stays cheap.
const SWEEP_PAUSE_MS: u64 = 1000;
/// A caller may hold this many places for each one that it leaves free.
const PLACES_FOR_EACH_LEFT: usize = 9;
/// The most records that one operation looks at to free what has ended.
const VISITS: usize = 16;

pub(super) type Shared = Arc<Mutex<Record>>;

pub(super) struct Table {
    capacity: usize,
    rows: HashMap<String, TableRow>,
    shares: HashMap<String, Share>,
    /// When a sweep of the whole table last found nothing to free.
    full_at: Option<u64>,
    usage: Usage,
    /// The key of each row, by the time at which to look at it.
    visits: BTreeSet<(u64, String)>,
}

struct TableRow {
    record: Shared,
    owner: Option<String>,
    visit_at: u64,
}

struct Share {
    places: usize,
    usage: Usage,
    /// When a sweep for this caller last found nothing to free.
    full_at: Option<u64>,
}

impl TableRow {
    /// Whether a session has it open.
    fn is_in_use(&self) -> bool {
        Arc::strong_count(&self.record) > 1
    }

    fn has_ended(&self, time: Time) -> bool {
        !self.is_in_use() && lock(&self.record).has_ended(time.now)
    }
}

impl Table {
    pub(super) fn new(capacity: usize, max_bytes: usize) -> Self {
        Self {
            capacity,
            rows: HashMap::new(),
            shares: HashMap::new(),
            full_at: None,
            usage: Usage::new(max_bytes),
            visits: BTreeSet::new(),
        }
    }

    /// The record that the table has for `scope`, which `new` makes if it has none.
    pub(super) fn register(
        &mut self,
        scope: &Scope,
        new: impl FnOnce() -> Shared,
        time: Time,
    ) -> Result<Shared, StoreError> {
        let key = scope.key();
        if let Some(known) = self.rows.get(&key) {
            if !known.is_in_use() {
                lock(&known.record).start_again_if_idle(time);
            }
            return Ok(known.record.clone());
        }
        if let Some(owner) = &scope.owner {
            self.make_room_in_share(owner, time)?;
        }
        self.make_room(time)?;

        let mut usages = vec![self.usage.clone()];
        if let Some(owner) = &scope.owner {
            let share = self.shares.entry(owner.clone()).or_insert_with(|| Share {
                places: 0,
                usage: self.usage.share(),
                full_at: None,
            });
            share.places += 1;
            usages.push(share.usage.clone());
        }
        let record = new();
        lock(&record).set_charge(Charge::new(usages));
        let row = TableRow {
            record: record.clone(),
            owner: scope.owner.clone(),
            visit_at: time.now.saturating_add(time.retention_ms),
        };
        self.visits.insert((row.visit_at, key.clone()));
        self.rows.insert(key, row);
        Ok(record)
    }

    /// The time after which [`free_some`](Self::free_some) has something to do.
    pub(super) fn next_visit(&self) -> u64 {
        self.visits.first().map_or(u64::MAX, |&(at, _)| at)
    }

    /// Frees a few of the records that have ended, and the old marks of a few that are idle.
    pub(super) fn free_some(&mut self, time: Time) {
        for _ in 0..VISITS {
            if self.next_visit() >= time.now {
                return;
            }
            if let Some((_, key)) = self.visits.pop_first() {
                self.visit(key, time);
            }
        }
    }

    fn visit(&mut self, key: String, time: Time) {
        let Some(row) = self.rows.get_mut(&key) else {
            return;
        };
        if row.has_ended(time) {
            return self.remove(&key);
        }
        row.visit_at = if row.is_in_use() {
            time.now.saturating_add(time.retention_ms)
        } else {
            lock(&row.record).shed(time.now)
        };
        self.visits.insert((row.visit_at, key));
    }

    /// Forgets the lookups of the idlest records until there is room for more bytes, and the records
    /// too where that is safe. A caller who has used up its share loses only its own.
    pub(super) fn make_room_for_bytes(&mut self, owner: Option<&str>, time: Time) {
        let full_share = owner
            .and_then(|owner| self.shares.get(owner))
            .filter(|share| share.usage.is_full());
        let (owner, usage, full_at) = match full_share {
            Some(share) => (owner, share.usage.clone(), share.full_at),
            None => (None, self.usage.clone(), self.full_at),
        };
        if !is_due(full_at, time) {
            return;
        }
        let mut idle = Vec::new();
        for (key, row) in &self.rows {
            if !row.is_in_use() && (owner.is_none() || row.owner.as_deref() == owner) {
                idle.push((lock(&row.record).touched, key.clone()));
            }
        }
        idle.sort_unstable();
        for (_, key) in idle {
            if usage.has_slack() {
                return;
            }
            let row = &self.rows[&key];
            if row.has_ended(time) || lock(&row.record).may_be_forgotten() {
                self.remove(&key);
            } else {
                lock(&row.record).forget_marks();
            }
        }
        match owner.and_then(|owner| self.shares.get_mut(owner)) {
            Some(share) => share.full_at = Some(time.now),
            None => self.full_at = Some(time.now),
        }
    }

    fn make_room(&mut self, time: Time) -> Result<(), StoreError> {
        if self.rows.len() >= self.capacity && is_due(self.full_at, time) {
            self.sweep(None, time);
            self.full_at = (self.rows.len() >= self.capacity).then_some(time.now);
        }
        if self.rows.len() < self.capacity {
            return Ok(());
        }
        let capacity = self.capacity;
        let message =
            format!("the store is full, with {capacity} conversations that it may not forget");
        Err(StoreError::new(StoreErrorKind::Full, message))
    }

    fn make_room_in_share(&mut self, owner: &str, time: Time) -> Result<(), StoreError> {
        if self.is_within_share(owner) {
            return Ok(());
        }
        if is_due(self.shares[owner].full_at, time) {
            self.sweep(Some(owner), time);
            if self.is_within_share(owner) {
                return Ok(());
            }
            if let Some(share) = self.shares.get_mut(owner) {
                share.full_at = Some(time.now);
            }
        }
        let message = "the caller's share of the store is full";
        Err(StoreError::new(StoreErrorKind::Full, message))
    }

    /// Whether `owner` may have one more place.
    fn is_within_share(&self, owner: &str) -> bool {
        let Some(share) = self.shares.get(owner) else {
            return true;
        };
        let left_to_others = self.capacity.saturating_sub(self.rows.len() + 1);
        // Whoever holds little is not the cause of a full table, and competes for it as others do.
        let is_small = share.places < self.capacity.div_ceil(100);
        is_small || share.places < left_to_others.saturating_mul(PLACES_FOR_EACH_LEFT)
    }

    /// Removes the records that have ended, and then the idlest that may be forgotten, of `owner`
    /// if one is given. It aims for a tenth of them, so that sweeps are rare.
    fn sweep(&mut self, owner: Option<&str>, time: Time) {
        let mut ended = Vec::new();
        let mut forgettable = Vec::new();
        for (key, row) in &self.rows {
            if row.has_ended(time) {
                ended.push(key.clone());
            } else if !row.is_in_use() && (owner.is_none() || row.owner.as_deref() == owner) {
                let record = lock(&row.record);
                if record.may_be_forgotten() {
                    forgettable.push((record.touched, key.clone()));
                }
            }
        }
        let places = owner.map_or(self.rows.len(), |owner| self.shares[owner].places);
        forgettable.sort_unstable();
        forgettable.truncate(places.div_ceil(10).saturating_sub(ended.len()));
        ended.extend(forgettable.into_iter().map(|(_, key)| key));
        for key in ended {
            self.remove(&key);
        }
    }

    fn remove(&mut self, key: &str) {
        let Some(row) = self.rows.remove(key) else {
            return;
        };
        self.visits.remove(&(row.visit_at, key.to_owned()));
        if let Some(owner) = row.owner
            && let Some(share) = self.shares.get_mut(&owner)
        {
            share.places -= 1;
            if share.places == 0 {
                self.shares.remove(&owner);
            }
        }
    }
}

fn is_due(full_at: Option<u64>, time: Time) -> bool {
    full_at.is_none_or(|at| time.now.abs_diff(at) >= SWEEP_PAUSE_MS)
}
