//! Two replicas of a store with one clock, and what a case asks of a ledger.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::UNIX_EPOCH;

use super::build::{RETENTION, checks, conversation, fits};
use super::expect::{CaseResult, Mismatch, expect};
use crate::store::backend::{Backend, Ledger};
use crate::store::contents::Contents;
use crate::store::error::StoreError;
use crate::store::handle::Store;
use crate::store::items::Stamp;
use crate::store::scope::{Scope, Time};
use crate::store::transaction::{Check, Effect, Fits, Read, Transaction};
use crate::store::verdict::{Commit, Failure, Verdict};
use crate::util::time::millis;

pub(super) struct Stage {
    pub here: Store,
    pub there: Store,
    clock: Clock,
}

#[derive(Clone)]
struct Clock {
    now: Arc<AtomicU64>,
    retention_ms: u64,
}

impl Clock {
    fn time(&self) -> Time {
        Time {
            now: self.now.load(Ordering::SeqCst),
            retention_ms: self.retention_ms,
        }
    }
}

impl Stage {
    pub(super) fn new(here: Store, there: Store) -> Self {
        // It starts at the real time, since a database may delete expired rows by its own clock.
        let now = millis(UNIX_EPOCH.elapsed().unwrap_or_default());
        let clock = Clock {
            now: Arc::new(AtomicU64::new(now)),
            retention_ms: RETENTION,
        };
        Self { here, there, clock }
    }

    pub(super) fn now(&self) -> u64 {
        self.clock.time().now
    }

    pub(super) fn advance(&self, ms: u64) {
        self.clock.now.fetch_add(ms, Ordering::SeqCst);
    }

    pub(super) fn turn_back(&self, ms: u64) {
        self.clock.now.fetch_sub(ms, Ordering::SeqCst);
    }

    pub(super) fn new_conversation(&self) -> CaseResult<StagedLedger> {
        self.open(&conversation())
    }

    pub(super) fn open(&self, scope: &Scope) -> CaseResult<StagedLedger> {
        self.open_in(&self.here, scope)
    }

    pub(super) fn open_on_the_replica(&self, scope: &Scope) -> CaseResult<StagedLedger> {
        self.open_in(&self.there, scope)
    }

    fn open_in(&self, store: &Store, scope: &Scope) -> CaseResult<StagedLedger> {
        Ok(StagedLedger {
            ledger: store.open(scope, self.clock.time())?,
            clock: self.clock.clone(),
        })
    }
}

/// A ledger whose operations run at the stage's time.
pub(super) struct StagedLedger {
    ledger: Box<dyn Ledger>,
    clock: Clock,
}

impl StagedLedger {
    pub(super) fn with_retention(mut self, retention_ms: u64) -> Self {
        self.clock.retention_ms = retention_ms;
        self
    }

    pub(super) async fn transact(&self, transaction: &Transaction) -> Result<Verdict, StoreError> {
        self.ledger.transact(transaction, self.clock.time()).await
    }

    pub(super) async fn contents(&self) -> CaseResult<Contents> {
        Ok(self.ledger.read(self.clock.time()).await?)
    }

    pub(super) async fn replace(&self, seen: Stamp, new: &Contents) -> CaseResult<bool> {
        Ok(self.ledger.replace(seen, new, self.clock.time()).await?)
    }

    pub(super) fn share(&self) -> CaseResult {
        Ok(self.ledger.share(self.clock.time())?)
    }

    pub(super) async fn commit(&self, transaction: &Transaction) -> CaseResult<Commit> {
        match self.transact(transaction).await? {
            Verdict::Committed(commit) => Ok(commit),
            Verdict::Refused(failures) => {
                Err(Mismatch(format!("expected a commit, but got {failures:?}")))
            }
        }
    }

    pub(super) async fn apply(&self, effects: impl Into<Vec<Effect>>) -> CaseResult<Commit> {
        self.commit(&Transaction::of_effects(effects.into())).await
    }

    pub(super) async fn stamp(&self) -> CaseResult<Stamp> {
        Ok(self.apply([]).await?.stamp)
    }

    pub(super) async fn find(&self, read: Read) -> CaseResult<Vec<String>> {
        Ok(self.commit(&Transaction::of_read(read)).await?.values)
    }

    /// It is empty if the transaction commits.
    pub(super) async fn failures(&self, transaction: &Transaction) -> CaseResult<Vec<Failure>> {
        match self.transact(transaction).await? {
            Verdict::Committed(_) => Ok(Vec::new()),
            Verdict::Refused(failures) => {
                expect(!failures.is_empty(), "a refusal to name a check")?;
                Ok(failures)
            }
        }
    }

    async fn failure(&self, check: Check) -> CaseResult<Option<Failure>> {
        Ok(self.failures(&checks([check])).await?.pop())
    }

    pub(super) async fn holds(&self, check: Check, what: &str) -> CaseResult {
        expect(self.failure(check).await?.is_none(), what)
    }

    pub(super) async fn fails(&self, check: Check, what: &str) -> CaseResult {
        expect(self.failure(check).await?.is_some(), what)
    }

    pub(super) async fn refusal(&self, fits: Fits) -> CaseResult<Failure> {
        let fault = Mismatch(format!("expected no room for {fits:?}"));
        self.failure(Check::Fits(fits)).await?.ok_or(fault)
    }

    /// Of a tally of its own that is not timed.
    pub(super) async fn total(&self, key: &str) -> CaseResult<u64> {
        Ok(self.refusal(fits(key, 1, 0)).await?.total)
    }

    pub(super) async fn timed_total(&self, key: &str) -> CaseResult<u64> {
        Ok(self.refusal(fits(key, 1, 0).timed()).await?.total)
    }

    pub(super) async fn callers_total(&self, key: &str) -> CaseResult<u64> {
        Ok(self.refusal(fits(key, 1, 0).of_the_caller()).await?.total)
    }
}
