//! The store in this process.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::{Arc, Mutex};

use super::{Backend, Claim, Held, Ledger, Refusal, Remembered, Reply, Scope, StoreError, Time};
use crate::sync::lock;

type Shared = Arc<Mutex<Record>>;

pub(super) struct Memory {
    capacity: usize,
    table: Mutex<Table>,
}

#[derive(Default)]
struct Table {
    records: HashMap<String, Shared>,
    /// When a sweep last found nothing to free. The next waits a second, so that refusing stays cheap.
    full_at: Option<u64>,
}

#[derive(Default)]
struct Record {
    revision: u64,
    /// Each lookup's time and its place in `order`.
    lookups: HashMap<String, (u64, u64)>,
    order: BTreeMap<u64, String>,
    counts: BTreeMap<String, u32>,
    pending: VecDeque<Held>,
    touched: u64,
    /// A saved copy exists, which could bring back what was used up if this record were gone.
    is_saved: bool,
}

impl Memory {
    pub(super) fn new(capacity: usize) -> Self {
        Self {
            capacity,
            table: Mutex::default(),
        }
    }

    /// The record that the table has for `scope`, which becomes `new` if it has none.
    fn register(&self, scope: &Scope, new: Shared, time: Time) -> Result<Shared, StoreError> {
        let (key, mut table) = (scope.key(), lock(&self.table));
        if let Some(known) = table
            .records
            .get(&key)
            .filter(|known| !has_ended(known, time))
        {
            return Ok(known.clone());
        }
        table.records.remove(&key);
        if table.records.len() >= self.capacity && !table.make_room(time) {
            return Err(StoreError::new(format_args!(
                "the store is full, with {} conversations that it may not forget",
                self.capacity
            )));
        }
        table.records.insert(key, new.clone());
        Ok(new)
    }
}

fn has_ended(record: &Shared, time: Time) -> bool {
    Arc::strong_count(record) == 1 && !time.keeps(lock(record).touched, None)
}

impl Table {
    /// Frees up to a tenth of the table. Forgetting a lookup or a pending call refuses more, but
    /// forgetting a count would allow more, so those records stay until they end.
    fn make_room(&mut self, time: Time) -> bool {
        if self.full_at.is_some_and(|at| time.now.abs_diff(at) < 1000) {
            return false;
        }
        let before = self.records.len();
        self.records.retain(|_, record| !has_ended(record, time));
        let forgettable = |(key, record): (&String, &Shared)| {
            let inner = lock(record);
            (Arc::strong_count(record) == 1 && inner.counts.is_empty() && !inner.is_saved)
                .then(|| (inner.touched, key.clone()))
        };
        let mut oldest: Vec<(u64, String)> = self.records.iter().filter_map(forgettable).collect();
        oldest.sort_unstable();
        for (_, key) in oldest.iter().take(
            before
                .div_ceil(10)
                .saturating_sub(before - self.records.len()),
        ) {
            self.records.remove(key);
        }
        self.full_at = (self.records.len() == before).then_some(time.now);
        self.full_at.is_none()
    }
}

impl Backend for Memory {
    fn open(self: Arc<Self>, scope: &Scope, time: Time) -> Result<Box<dyn Ledger>, StoreError> {
        let new = Arc::new(Mutex::new(Record {
            touched: time.now,
            ..Record::default()
        }));
        let record = if scope.is_shared {
            self.register(scope, new, time)?
        } else {
            new
        };
        Ok(Box::new(MemoryLedger {
            store: self,
            scope: scope.clone(),
            record,
        }))
    }
}

struct MemoryLedger {
    store: Arc<Memory>,
    scope: Scope,
    record: Shared,
}

impl MemoryLedger {
    fn with<'a, T: Send + 'a>(
        &self,
        time: Time,
        operation: impl FnOnce(&mut Record) -> T,
    ) -> Reply<'a, T> {
        let mut record = lock(&self.record);
        record.touched = time.now;
        Box::pin(std::future::ready(Ok(operation(&mut record))))
    }
}

impl Record {
    fn forget(&mut self, key: &str) {
        if let Some((_, place)) = self.lookups.remove(key) {
            self.order.remove(&place);
        }
    }

    fn remember(&mut self, key: &str, at: u64, capacity: usize) {
        self.forget(key);
        let place = self.order.last_key_value().map_or(0, |(last, _)| last + 1);
        self.order.insert(place, key.to_owned());
        self.lookups.insert(key.to_owned(), (at, place));
        if self.lookups.len() > capacity
            && let Some((_, oldest)) = self.order.pop_first()
        {
            self.lookups.remove(&oldest);
        }
    }

    fn advance(&mut self) {
        self.revision = self.revision.saturating_add(1);
    }
}

impl Ledger for MemoryLedger {
    fn claim<'a>(&'a self, claim: &'a Claim<'a>, time: Time) -> Reply<'a, Option<Refusal>> {
        self.with(time, |record| {
            let missing = claim.needs.iter().position(|need| {
                record
                    .lookups
                    .get(&need.key)
                    .is_none_or(|&(at, _)| !time.keeps(at, need.within))
            });
            let spent = claim
                .limit
                .is_some_and(|(tool, max)| record.counts.get(tool).copied().unwrap_or(0) >= max);
            let refusal = missing
                .map(Refusal::Missing)
                .or(spent.then_some(Refusal::LimitReached));
            if refusal.is_none() && claim.commit {
                claim
                    .needs
                    .iter()
                    .filter(|need| need.use_up)
                    .for_each(|need| record.forget(&need.key));
                claim.limit.iter().for_each(|(tool, _)| {
                    *record.counts.entry((*tool).to_owned()).or_default() += 1
                });
                record.advance();
            }
            refusal
        })
    }

    fn remember<'a>(&'a self, lookups: &'a [String], time: Time) -> Reply<'a, ()> {
        self.with(time, |record| {
            lookups
                .iter()
                .for_each(|key| record.remember(key, time.now, self.scope.max_lookups));
            record.advance();
        })
    }

    fn hold<'a>(&'a self, call: &'a Held, time: Time) -> Reply<'a, ()> {
        self.with(time, |record| {
            if record.pending.len() >= self.scope.max_pending {
                record.pending.pop_front();
            }
            record.pending.push_back(call.clone());
            record.advance();
        })
    }

    fn release<'a>(&'a self, id: &'a str, time: Time) -> Reply<'a, Option<Held>> {
        self.with(time, |record| {
            let index = record.pending.iter().position(|held| held.id == id)?;
            record.advance();
            record.pending.remove(index)
        })
    }

    fn read(&self, time: Time) -> Reply<'_, Remembered> {
        self.with(time, |record| Remembered {
            revision: record.revision,
            lookups: record
                .order
                .values()
                .map(|key| (key.clone(), record.lookups[key].0))
                .collect(),
            counts: record.counts.clone(),
            pending: record.pending.iter().cloned().collect(),
        })
    }

    fn load<'a>(&'a self, saved: &'a Remembered, time: Time) -> Reply<'a, ()> {
        self.with(time, |record| {
            if saved.revision > record.revision {
                let pending = saved.pending.iter().cloned().collect();
                *record = Record {
                    revision: saved.revision,
                    counts: saved.counts.clone(),
                    pending,
                    touched: time.now,
                    ..Record::default()
                };
                saved
                    .lookups
                    .iter()
                    .for_each(|(key, at)| record.remember(key, *at, self.scope.max_lookups));
            }
            record.is_saved = true;
        })
    }

    fn share(&self, time: Time) -> Result<(), StoreError> {
        lock(&self.record).is_saved = true;
        self.store
            .register(&self.scope, self.record.clone(), time)
            .map(drop)
    }
}
