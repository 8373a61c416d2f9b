//! The store's operations, each under the lock of one record.

use std::future::ready;
use std::sync::{Arc, Mutex, MutexGuard};

use super::record::Record;
use super::table::{Shared, Table};
use crate::store::backend::{Backend, Ledger, StoreFuture};
use crate::store::contents::Contents;
use crate::store::error::StoreError;
use crate::store::scope::{Scope, Time};
use crate::store::transaction::{Commit, Revert, Stamp, Transaction, Verdict};
use crate::sync::lock;
use crate::token::random;

pub(in crate::store) struct Memory {
    name: String,
    table: Mutex<Table>,
}

impl Memory {
    pub(in crate::store) fn new(capacity: usize) -> Self {
        Self {
            name: format!("memory-{}", random::<8>()),
            table: Mutex::new(Table::new(capacity)),
        }
    }
}

impl Backend for Memory {
    fn name(&self) -> &str {
        &self.name
    }

    fn open(self: Arc<Self>, scope: &Scope, time: Time) -> Result<Box<dyn Ledger>, StoreError> {
        let new = || Arc::new(Mutex::new(Record::new(time)));
        let record = if scope.is_shared() {
            lock(&self.table).register(scope, new, time)?
        } else {
            new()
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
    fn touch(&self, time: Time) -> MutexGuard<'_, Record> {
        let mut record = lock(&self.record);
        if self.scope.is_shared() && !time.keeps(record.touched) {
            *record = Record::new(time);
        }
        record.touched = record.touched.max(time.now);
        record
    }

    fn verdict(&self, transaction: &Transaction, time: Time) -> Verdict {
        let mut record = self.touch(time);
        let mut checks = transaction.checks.iter();
        if let Some(check) = checks.position(|check| !record.holds(check, time)) {
            return Verdict::Refused { check };
        }
        let spent = record.apply(&transaction.effects, &self.scope, time);
        let mut values = Vec::new();
        for read in &transaction.reads {
            values.extend(record.find(read, time));
        }
        let stamp = record.stamp;
        let mut revert: Option<Revert> = None;
        if transaction.spends() {
            let record = self.record.clone();
            revert = Some(Box::new(move || lock(&record).give_back(spent, stamp)));
        }
        Verdict::Committed(Commit {
            stamp,
            values,
            revert,
        })
    }
}

impl Ledger for MemoryLedger {
    fn transact<'a>(
        &'a self,
        transaction: &'a Transaction,
        time: Time,
    ) -> StoreFuture<'a, Verdict> {
        Box::pin(async move { Ok(self.verdict(transaction, time)) })
    }

    fn read(&self, time: Time) -> StoreFuture<'_, Contents> {
        Box::pin(ready(Ok(self.touch(time).contents())))
    }

    fn replace<'a>(&'a self, seen: Stamp, new: &'a Contents, time: Time) -> StoreFuture<'a, bool> {
        let mut record = self.touch(time);
        let is_unchanged = record.stamp == seen;
        if is_unchanged {
            record.replace(new, &self.scope);
        }
        Box::pin(ready(Ok(is_unchanged)))
    }

    fn share(&self, time: Time) -> Result<(), StoreError> {
        self.touch(time).is_saved = true;
        lock(&self.store.table).register(&self.scope, || self.record.clone(), time)?;
        Ok(())
    }
}
