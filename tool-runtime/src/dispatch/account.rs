//! One scope's part of the store, which a session and its clones share.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use super::settings::Settings;
use crate::error::{INTERNAL, ToolError};
use crate::fact::Facts;
use crate::messages::Setback;
use crate::store::{
    Backend, Commit, Effect, Ledger, Read, Scope, StoreError, StoreErrorKind, Time, Transaction,
    Verdict,
};
use crate::util::sync::{BoxFuture, lock};

/// How long calls without guards may go by before the store hears of one.
const QUIET_MS: u64 = 1000;

pub(super) struct Account {
    pub scope: Scope,
    pub settings: Arc<Settings>,
    /// Opened by the first guard that needs it.
    ledger: OnceLock<Box<dyn Ledger>>,
    /// The facts that the store does not have yet.
    unstored: Mutex<BTreeMap<String, String>>,
    /// It spares the lock for all the calls that record nothing.
    has_unstored: AtomicBool,
    /// When the store was last asked.
    touched: AtomicU64,
}

impl Account {
    pub(super) fn new(mut scope: Scope, settings: Arc<Settings>) -> Self {
        scope.max_restrictions = settings.max_restrictions;
        scope.reaches_caller = settings.has_caller_guards;
        Self {
            scope,
            settings,
            ledger: OnceLock::new(),
            unstored: Mutex::default(),
            has_unstored: AtomicBool::new(false),
            touched: AtomicU64::new(0),
        }
    }

    pub(super) fn time(&self) -> Time {
        Time {
            now: self.settings.now(),
            retention_ms: self.settings.retention_ms,
        }
    }

    pub(super) fn ledger(&self) -> Result<&dyn Ledger, StoreError> {
        if let Some(ledger) = self.ledger.get() {
            return Ok(&**ledger);
        }
        let opened = self.settings.store.open(&self.scope, self.time())?;
        Ok(&**self.ledger.get_or_init(|| opened))
    }

    pub(super) async fn transact(&self, transaction: &Transaction) -> Result<Verdict, StoreError> {
        let time = self.time();
        self.touched.store(time.now, Ordering::SeqCst);
        self.ledger()?.transact(transaction, time).await
    }

    /// Whether the store may hold restrictions that end with disuse, and has not been asked lately.
    pub(super) fn looks_idle(&self) -> bool {
        if !self.settings.has_lasting_restrictions {
            return false;
        }
        let touched = self.touched.load(Ordering::SeqCst);
        let may_hold_some = touched > 0 || self.scope.can_end();
        may_hold_some && self.settings.now().abs_diff(touched) > QUIET_MS
    }

    /// For a transaction without checks.
    pub(super) async fn commit(&self, transaction: &Transaction) -> Result<Commit, StoreError> {
        match self.transact(transaction).await? {
            Verdict::Committed(commit) => Ok(commit),
            Verdict::Refused(_) => {
                let message = "the store refused a transaction that has no checks";
                Err(StoreError::new(StoreErrorKind::Malformed, message))
            }
        }
    }

    pub(super) fn has_unstored_facts(&self) -> bool {
        self.has_unstored.load(Ordering::SeqCst)
    }

    /// Each fact stays here until it is stored, so that a call never ends before its own are.
    pub(super) async fn store_facts(&self) -> Result<(), StoreError> {
        let facts = lock(&self.unstored).clone();
        let note = |(key, value): (&String, &String)| Effect::Note {
            key: key.clone(),
            value: value.clone(),
        };
        let stored = self
            .commit(&Transaction::of_effects(facts.iter().map(note).collect()))
            .await;
        // A store that is full will stay so, and the facts must not pile up here instead.
        if stored
            .as_ref()
            .is_err_and(|error| error.kind() != StoreErrorKind::Full)
        {
            return stored.map(drop);
        }
        let mut unstored = lock(&self.unstored);
        unstored.retain(|key, value| facts.get(key) != Some(value));
        self.has_unstored
            .store(!unstored.is_empty(), Ordering::SeqCst);
        stored.map(drop)
    }
}

impl Facts for Account {
    fn put(&self, key: String, json: String) {
        let mut unstored = lock(&self.unstored);
        unstored.insert(key, json);
        self.has_unstored.store(true, Ordering::SeqCst);
    }

    fn get<'a>(&'a self, key: &'a str) -> BoxFuture<'a, Result<Option<String>, ToolError>> {
        Box::pin(async move {
            if let Some(json) = lock(&self.unstored).get(key) {
                return Ok(Some(json.clone()));
            }
            let read = Transaction::of_read(Read::Note {
                key: key.to_owned(),
            });
            Ok(self.commit(&read).await.map_err(unavailable)?.values.pop())
        })
    }
}

/// What the model is told when the store fails.
pub(super) fn unavailable(error: StoreError) -> ToolError {
    tracing::error!(%error, "a guard could not be checked");
    ToolError::setback(INTERNAL, Setback::StoreUnavailable).retryable()
}
