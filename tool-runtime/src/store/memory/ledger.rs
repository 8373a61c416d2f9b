//! The store's operations, each under the lock of one record.

use std::future::ready;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

use super::record::Record;
use super::table::{Shared, Table};
use crate::store::backend::{Backend, Ledger, StoreFuture};
use crate::store::contents::Contents;
use crate::store::error::{StoreError, StoreErrorKind};
use crate::store::items::Stamp;
use crate::store::old_formats::may_be_an_old_key;
use crate::store::scope::{Scope, Time};
use crate::store::transaction::{Check, Effect, Place, Transaction};
use crate::store::verdict::{Commit, Failure, Revert, Verdict};
use crate::util::sync::lock;
use crate::util::token::random;

pub(in crate::store) struct Memory {
    name: String,
    table: Arc<SharedTable>,
    /// The scopes that are common to everyone take no conversation's place or bytes.
    common: Arc<SharedTable>,
    /// Whether any scope has ever been given a tally of release 0.1.0.
    pub has_old_tallies: Arc<AtomicBool>,
}

struct SharedTable {
    table: Mutex<Table>,
    /// A copy of the table's, so that an operation with nothing to free takes no lock on it.
    next_visit: AtomicU64,
}

impl SharedTable {
    fn new(capacity: usize, max_bytes: usize) -> Arc<Self> {
        Arc::new(Self {
            table: Mutex::new(Table::new(capacity, max_bytes)),
            next_visit: AtomicU64::new(u64::MAX),
        })
    }

    fn change<T>(&self, change: impl FnOnce(&mut Table) -> T) -> T {
        let mut table = lock(&self.table);
        let result = change(&mut table);
        self.next_visit.store(table.next_visit(), Ordering::Relaxed);
        result
    }

    fn free_some(&self, time: Time) {
        if self.next_visit.load(Ordering::Relaxed) < time.now {
            self.change(|table| table.free_some(time));
        }
    }
}

impl Memory {
    pub(in crate::store) fn new(capacity: usize, max_bytes: usize) -> Self {
        Self {
            name: format!("memory-{}", random::<8>()),
            table: SharedTable::new(capacity, max_bytes),
            common: SharedTable::new(usize::MAX, max_bytes),
            has_old_tallies: Arc::default(),
        }
    }
}

impl Backend for Memory {
    fn name(&self) -> &str {
        &self.name
    }

    fn is_in_process(&self) -> bool {
        true
    }

    fn open(&self, scope: &Scope, time: Time) -> Result<Box<dyn Ledger>, StoreError> {
        let own = self.open_one(scope.clone(), time)?;
        let caller = scope
            .of_its_caller()
            .map(|scope| self.open_one(scope, time));
        Ok(Box::new(MemoryLedger {
            caller: caller.transpose()?,
            table: self.table_of(scope).clone(),
            own,
            has_old_tallies: self.has_old_tallies.clone(),
        }))
    }
}

impl Memory {
    fn table_of(&self, scope: &Scope) -> &Arc<SharedTable> {
        if scope.is_common() {
            &self.common
        } else {
            &self.table
        }
    }

    fn open_one(&self, scope: Scope, time: Time) -> Result<OpenedScope, StoreError> {
        let new = || Arc::new(Mutex::new(Record::new(time)));
        let record = if scope.is_shared() {
            self.table_of(&scope)
                .change(|table| table.register(&scope, new, time))?
        } else {
            new()
        };
        Ok(OpenedScope { scope, record })
    }
}

struct MemoryLedger {
    table: Arc<SharedTable>,
    own: OpenedScope,
    caller: Option<OpenedScope>,
    has_old_tallies: Arc<AtomicBool>,
}

struct OpenedScope {
    scope: Scope,
    record: Shared,
}

impl OpenedScope {
    fn touch(&self, time: Time) -> MutexGuard<'_, Record> {
        let mut record = lock(&self.record);
        record.touch(&self.scope, time);
        record
    }
}

/// One scope's part of a transaction.
struct ScopePart<'a> {
    opened: &'a OpenedScope,
    record: MutexGuard<'a, Record>,
    effects: Vec<&'a Effect>,
}

impl MemoryLedger {
    fn is_out_of_bytes(&self, time: Time) -> bool {
        let mut opened = std::iter::once(&self.own).chain(&self.caller);
        opened.any(|one| one.touch(time).is_out_of_bytes(&one.scope, time))
    }

    /// Says whether the store and the caller's share have room for more.
    fn make_room_for_bytes(&self, time: Time) -> bool {
        if !self.is_out_of_bytes(time) {
            return true;
        }
        let owner = self.own.scope.owner.as_deref();
        self.table
            .change(|table| table.make_room_for_bytes(owner, time));
        !self.is_out_of_bytes(time)
    }

    fn verdict(&self, transaction: &Transaction, time: Time) -> Result<Verdict, StoreError> {
        // The table is never locked while a record is, so both of these come first.
        self.table.free_some(time);
        let has_bytes = !transaction.adds_data() || self.make_room_for_bytes(time);

        // A conversation is always locked before its caller, so there is no deadlock.
        let mut parts = Vec::new();
        for opened in std::iter::once(&self.own).chain(&self.caller) {
            parts.push(ScopePart {
                opened,
                record: opened.touch(time),
                effects: Vec::new(),
            });
        }
        // A caller's own scope has no other.
        let index = |place: Place| usize::from(place == Place::Caller && self.caller.is_some());

        let mut failures = Vec::new();
        for (number, check) in transaction.checks.iter().enumerate() {
            let place = match check {
                Check::Fits(fits) => fits.place,
                _ => Place::Own,
            };
            if let Some(failure) = parts[index(place)].record.failure(check, time) {
                failures.push(Failure {
                    check: number,
                    ..failure
                });
            }
        }
        if !failures.is_empty() {
            return Ok(Verdict::Refused(failures));
        }
        for effect in &transaction.effects {
            parts[index(effect.place())].effects.push(effect);
        }
        if !parts
            .iter()
            .all(|part| part.record.has_room(&part.effects, &part.opened.scope))
        {
            return Err(StoreError::no_room_for_restrictions());
        }
        if !has_bytes {
            let message = "the store in memory, or the caller's share of it, has no bytes left; \
                           `Store::memory_with_bounds` sets how many it has";
            return Err(StoreError::new(StoreErrorKind::Unavailable, message));
        }

        let mut reverts = Vec::new();
        for part in &mut parts {
            let spent = part.record.apply(&part.effects, &part.opened.scope, time);
            let stamp = part.record.stamp;
            let record = part.opened.record.clone();
            reverts.push(move || lock(&record).give_back(spent, stamp));
        }
        let revert: Revert = Box::new(move || {
            for revert in reverts {
                revert();
            }
        });
        let own = &parts[0].record;
        Ok(Verdict::Committed(Commit {
            stamp: own.stamp,
            values: transaction
                .reads
                .iter()
                .flat_map(|read| own.find(read, time))
                .collect(),
            revert: transaction.spends().then_some(revert),
        }))
    }
}

impl Ledger for MemoryLedger {
    fn transact<'a>(
        &'a self,
        transaction: &'a Transaction,
        time: Time,
    ) -> StoreFuture<'a, Verdict> {
        Box::pin(async move { self.verdict(transaction, time) })
    }

    fn read(&self, time: Time) -> StoreFuture<'_, Contents> {
        Box::pin(ready(Ok(self.own.touch(time).contents())))
    }

    fn replace<'a>(&'a self, seen: Stamp, new: &'a Contents, time: Time) -> StoreFuture<'a, bool> {
        let mut record = self.own.touch(time);
        let is_unchanged = record.stamp == seen;
        if is_unchanged {
            let timed = new.timed.iter().map(|entry| &entry.key);
            if new
                .tallies
                .keys()
                .chain(timed)
                .any(|key| may_be_an_old_key(key))
            {
                self.has_old_tallies.store(true, Ordering::SeqCst);
            }
            record.replace(new, &self.own.scope, time);
        }
        Box::pin(ready(Ok(is_unchanged)))
    }

    fn share(&self, time: Time) -> Result<(), StoreError> {
        self.own.touch(time).is_saved = true;
        let own = || self.own.record.clone();
        let register = |table: &mut Table| table.register(&self.own.scope, own, time);
        self.table.change(register).map(drop)
    }
}
