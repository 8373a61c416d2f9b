//! The records of all scopes, bounded in number, with a share for each caller.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use super::record::Record;
use crate::store::error::{StoreError, StoreErrorKind};
use crate::store::scope::{Scope, Time};
use crate::util::sync::lock;

/// After a sweep that freed nothing, the next waits this long, so that refusing stays cheap.
const SWEEP_PAUSE_MS: u64 = 1000;
/// A caller may hold this many places for each one that it leaves free.
const PLACES_FOR_EACH_LEFT: usize = 9;

pub(super) type Shared = Arc<Mutex<Record>>;

pub(super) struct Table {
    capacity: usize,
    rows: HashMap<String, TableRow>,
    shares: HashMap<String, Share>,
    /// When a sweep of the whole table last found nothing to free.
    full_at: Option<u64>,
}

struct TableRow {
    record: Shared,
    owner: Option<String>,
}

#[derive(Default)]
struct Share {
    places: usize,
    /// When a sweep for this caller last found nothing to free.
    full_at: Option<u64>,
}

impl TableRow {
    /// Whether a session has it open.
    fn is_in_use(&self) -> bool {
        Arc::strong_count(&self.record) > 1
    }

    fn has_ended(&self, time: Time) -> bool {
        !self.is_in_use() && lock(&self.record).has_ended(time)
    }
}

impl Table {
    pub(super) fn new(capacity: usize) -> Self {
        Self {
            capacity,
            rows: HashMap::new(),
            shares: HashMap::new(),
            full_at: None,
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

        if let Some(owner) = &scope.owner {
            self.shares.entry(owner.clone()).or_default().places += 1;
        }
        let record = new();
        let row = TableRow {
            record: record.clone(),
            owner: scope.owner.clone(),
        };
        self.rows.insert(key, row);
        Ok(record)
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
            self.shares.entry(owner.to_owned()).or_default().full_at = Some(time.now);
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
        if let Some(TableRow {
            owner: Some(owner), ..
        }) = self.rows.remove(key)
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
