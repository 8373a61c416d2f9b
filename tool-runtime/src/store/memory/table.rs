//! The records of all scopes, bounded in number.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use super::record::Record;
use crate::store::backend::{Backend, Contents, Ledger, StoreFuture};
use crate::store::error::{StoreError, StoreErrorKind};
use crate::store::scope::{Scope, Time};
use crate::store::transaction::{Transaction, Verdict};
use crate::sync::lock;

/// After a sweep that freed nothing, the next waits this long, so that refusing stays cheap.
const SWEEP_PAUSE_MS: u64 = 1000;

type Shared = Arc<Mutex<Record>>;

pub(in crate::store) struct Memory {
    capacity: usize,
    table: Mutex<Table>,
}

#[derive(Default)]
struct Table {
    records: HashMap<String, Shared>,
    /// When a sweep last found nothing to free.
    full_at: Option<u64>,
}

impl Memory {
    pub(in crate::store) fn new(capacity: usize) -> Self {
        Self {
            capacity,
            table: Mutex::default(),
        }
    }

    /// The record that the table has for `scope`, which becomes `new` if it has none.
    fn register(&self, scope: &Scope, new: Shared, time: Time) -> Result<Shared, StoreError> {
        let key = scope.key();
        let mut table = lock(&self.table);
        if let Some(known) = table.records.get(&key)
            && !has_ended(known, time)
        {
            return Ok(known.clone());
        }
        table.records.remove(&key);
        if table.records.len() >= self.capacity && !table.make_room(time) {
            let capacity = self.capacity;
            let message =
                format!("the store is full, with {capacity} conversations that it may not forget");
            return Err(StoreError::new(StoreErrorKind::Full, message));
        }
        table.records.insert(key, new.clone());
        Ok(new)
    }
}

/// Whether a session has it open.
fn is_in_use(record: &Shared) -> bool {
    Arc::strong_count(record) > 1
}

fn has_ended(record: &Shared, time: Time) -> bool {
    !is_in_use(record) && !time.keeps(lock(record).touched)
}

impl Table {
    /// Whether it freed anything. It aims for a tenth of the table, so that sweeps are rare.
    fn make_room(&mut self, time: Time) -> bool {
        if self
            .full_at
            .is_some_and(|at| time.now.abs_diff(at) < SWEEP_PAUSE_MS)
        {
            return false;
        }
        let before = self.records.len();
        let goal = before - before.div_ceil(10);
        self.records.retain(|_, record| !has_ended(record, time));

        let mut forgettable: Vec<(u64, String)> = Vec::new();
        for (key, shared) in &self.records {
            let record = lock(shared);
            if !is_in_use(shared) && record.may_be_forgotten() {
                forgettable.push((record.touched, key.clone()));
            }
        }
        forgettable.sort_unstable();
        forgettable.truncate(self.records.len().saturating_sub(goal));
        for (_, key) in forgettable {
            self.records.remove(&key);
        }

        let has_room = self.records.len() < before;
        self.full_at = if has_room { None } else { Some(time.now) };
        has_room
    }
}

impl Backend for Memory {
    fn open(self: Arc<Self>, scope: &Scope, time: Time) -> Result<Box<dyn Ledger>, StoreError> {
        let mut record = Arc::new(Mutex::new(Record::new(time)));
        if scope.is_shared {
            record = self.register(scope, record, time)?;
        }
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
    fn with_record<'a, T: Send + 'a>(
        &self,
        time: Time,
        operation: impl FnOnce(&mut Record) -> T,
    ) -> StoreFuture<'a, T> {
        let mut record = lock(&self.record);
        record.touched = time.now;
        Box::pin(std::future::ready(Ok(operation(&mut record))))
    }
}

impl Ledger for MemoryLedger {
    fn transact<'a>(
        &'a self,
        transaction: &'a Transaction,
        time: Time,
    ) -> StoreFuture<'a, Verdict> {
        self.with_record(time, |record| {
            record.transact(transaction, &self.scope, time)
        })
    }

    fn read(&self, time: Time) -> StoreFuture<'_, Contents> {
        self.with_record(time, |record| record.contents())
    }

    fn load<'a>(&'a self, contents: &'a Contents, time: Time) -> StoreFuture<'a, ()> {
        self.with_record(time, |record| record.load(contents, &self.scope))
    }

    fn share(&self, time: Time) -> Result<(), StoreError> {
        lock(&self.record).is_saved = true;
        self.store
            .register(&self.scope, self.record.clone(), time)?;
        Ok(())
    }
}
