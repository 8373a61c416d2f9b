//! One scope's part of the store, which a session and its clones share.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use tool_syntax::guard::Scope as GuardScope;

use super::carry_over::carry_over;
use super::debts::Debt;
use super::settings::{ROOM_FOR_WORDS, Settings};
use crate::error::{INTERNAL, ToolError};
use crate::fact::Facts;
use crate::guard::ScopeWindows;
use crate::messages::Setback;
use crate::secret::KeyedTransaction;
use crate::store::{
    Backend, Commit, Contents, Effect, Ledger, Read, Scope, Stamp, StoreError, StoreErrorKind,
    Time, Transaction, Verdict,
};
use crate::util::sync::{BoxFuture, lock};

/// How long calls without guards may go by before the store hears of one.
const QUIET_MS: u64 = 1000;
/// The name of the scope that has the limits with `scope = everyone`.
const EVERYONE: &str = "everyone";

pub(super) struct Account {
    pub scope: Scope,
    pub settings: Arc<Settings>,
    /// Opened by the first guard that needs it.
    ledger: OnceLock<Arc<dyn Ledger>>,
    /// The facts that the store does not have yet.
    unstored: Mutex<BTreeMap<String, String>>,
    /// It spares the lock for all the calls that record nothing.
    has_unstored: AtomicBool,
    /// When the store was last asked.
    touched: AtomicU64,
    /// Whether the counts of the scope and of its caller are known to go by today's windows.
    is_carried_over: AtomicBool,
}

impl Account {
    pub(super) fn new(mut scope: Scope, settings: Arc<Settings>) -> Self {
        scope.namespace.clone_from(&settings.namespace);
        scope.max_restrictions = settings.max_restrictions;
        if settings.keeps_words && scope.is_a_conversation() {
            scope.max_restrictions = scope.max_restrictions.saturating_add(ROOM_FOR_WORDS);
        }
        scope.reaches_caller = settings.windows.reach_callers();
        scope.set_lifetime(settings.conversation_lifetime_ms());
        Self {
            scope,
            settings,
            ledger: OnceLock::new(),
            unstored: Mutex::default(),
            has_unstored: AtomicBool::new(false),
            touched: AtomicU64::new(0),
            is_carried_over: AtomicBool::new(false),
        }
    }

    /// The account of the limits with `scope = everyone`.
    pub(super) fn of_everyone(settings: Arc<Settings>) -> Self {
        Self::new(Scope::common(EVERYONE.to_owned(), u64::MAX), settings)
    }

    /// The account of a scope that is common to all, and outside the bound on restrictions.
    pub(super) fn common(name: String, lifetime_ms: u64, settings: &Arc<Settings>) -> Self {
        let mut account = Self::new(Scope::common(name, lifetime_ms), settings.clone());
        account.scope.max_restrictions = usize::MAX;
        account
    }

    /// The account of its caller, if its transactions reach one.
    pub(super) fn of_its_caller(&self) -> Option<Self> {
        let scope = self.scope.of_its_caller()?;
        Some(Self::new(scope, self.settings.clone()))
    }

    /// The time by the host's clock, or else by the store's, or else by this machine's.
    pub(super) async fn time(&self) -> Result<Time, StoreError> {
        if self.settings.clock.is_none()
            && let Some(reading) = self.ledger()?.now()
        {
            return Ok(self.settings.time(reading.await?));
        }
        Ok(self.local_time())
    }

    /// For the operations that cannot wait for the store's clock.
    pub(super) fn local_time(&self) -> Time {
        self.settings.time(self.settings.now())
    }

    pub(super) fn ledger(&self) -> Result<&Arc<dyn Ledger>, StoreError> {
        if let Some(ledger) = self.ledger.get() {
            return Ok(ledger);
        }
        let opened = self.settings.store.open(&self.scope, self.local_time())?;
        Ok(self.ledger.get_or_init(|| opened.into()))
    }

    /// The same account on a ledger that is open already.
    pub(super) fn on(self, ledger: Arc<dyn Ledger>) -> Self {
        _ = self.ledger.set(ledger);
        self
    }

    /// The restrictions that count in this scope, if there are any.
    pub(super) fn windows(&self) -> Option<ScopeWindows<'_>> {
        let scope = match &self.scope {
            own if own.is_a_conversation() => GuardScope::Conversation,
            own if !own.is_common() => GuardScope::Caller,
            own if own.id == EVERYONE => GuardScope::Everyone,
            _ => return None,
        };
        self.settings.windows.of_scope(scope)
    }

    /// Does what must come before any operation of the store, and gives that operation's time.
    pub(super) async fn prepare(&self) -> Result<Time, StoreError> {
        let time = self.time().await?;
        // Both are rare, and boxed so that the future of each operation stays small.
        if !self.is_carried_over.load(Ordering::SeqCst) {
            Box::pin(self.carry_over_with_its_caller(time)).await?;
        }
        let unpaid = self.settings.debts.take(&self.scope);
        if let Some(payment) = unpaid.map(|debt| Box::pin(self.pay_at(debt, time))) {
            payment.await?;
        }
        Ok(time)
    }

    async fn pay_at(&self, mut debt: Debt, time: Time) -> Result<(), StoreError> {
        let payment = Transaction::of_effects(debt.effects.clone());
        if let Err(error) = self.send(&payment, time).await {
            // Facts that have no room must not hold up the rest for good.
            if error.kind() == StoreErrorKind::Full {
                debt.effects
                    .retain(|effect| !matches!(effect, Effect::Note { .. }));
            }
            return Err(error);
        }
        debt.set_due(false);
        Ok(())
    }

    async fn carry_over_with_its_caller(&self, time: Time) -> Result<(), StoreError> {
        // The caller comes first, since an operation on a conversation touches both.
        if let Some(caller) = self.of_its_caller() {
            caller.carry_over(time).await?;
        }
        self.carry_over(time).await?;
        self.is_carried_over.store(true, Ordering::SeqCst);
        Ok(())
    }

    async fn carry_over(&self, time: Time) -> Result<(), StoreError> {
        let known = &self.settings.carried_over;
        if let Some(windows) = self.windows()
            && self.scope.is_shared()
            && !known.has(&self.scope)
        {
            carry_over(&**self.ledger()?, windows, time).await?;
            known.add(&self.scope);
        }
        Ok(())
    }

    pub(super) async fn transact(&self, transaction: &Transaction) -> Result<Verdict, StoreError> {
        self.touched.store(self.settings.now(), Ordering::SeqCst);
        let time = self.prepare().await?;
        self.send(transaction, time).await
    }

    pub(super) async fn contents(&self) -> Result<Contents, StoreError> {
        let time = self.prepare().await?;
        self.ledger()?.read(time).await
    }

    async fn send(&self, transaction: &Transaction, time: Time) -> Result<Verdict, StoreError> {
        let Some(keys) = self.settings.keys().filter(|_| self.settings.has_secrets()) else {
            return self.ledger()?.transact(transaction, time).await;
        };
        let keyed = KeyedTransaction::new(transaction, keys);
        let verdict = self.ledger()?.transact(&keyed.transaction, time).await?;
        Ok(keyed.plain_verdict(verdict))
    }

    /// Takes a call's reservations off. It does not wait for the scope's debts, which a store that
    /// is out of memory may refuse.
    pub(super) async fn release(&self, effects: Vec<Effect>) -> Result<(), StoreError> {
        let release = Transaction::of_effects(effects);
        self.send(&release, self.time().await?).await.map(drop)
    }

    /// A debt in this scope that is not due yet.
    pub(super) fn debt(&self, effects: Vec<Effect>) -> Debt {
        self.settings.debts.prepare(&self.scope, effects)
    }

    /// If the store fails, the debt stays due.
    pub(super) async fn pay(&self, debt: Debt) -> Result<Stamp, StoreError> {
        let payment = Transaction::of_effects(debt.effects.clone());
        let stamp = self.commit(&payment).await?.stamp;
        debt.set_due(false);
        Ok(stamp)
    }

    /// Whether the store may hold restrictions that end with disuse, and has not been asked lately.
    pub(super) fn looks_idle(&self) -> bool {
        if !self.scope.is_a_conversation() || !self.settings.windows.last_a_conversation() {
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
        // A store with no room for the scope may have some later.
        self.ledger()?;
        let facts = lock(&self.unstored).clone();
        let stored = self.commit(&Transaction::of_effects(notes(&facts))).await;
        // A scope that is full will stay so, and the facts must not pile up here instead.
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

fn notes(facts: &BTreeMap<String, String>) -> Vec<Effect> {
    let note = |(key, value): (&String, &String)| Effect::Note {
        key: key.clone(),
        value: value.clone(),
    };
    facts.iter().map(note).collect()
}

/// A rule may refuse on a fact, so the conversation's next session stores what this one could not.
impl Drop for Account {
    fn drop(&mut self) {
        if self.has_unstored_facts() && self.scope.is_shared() {
            self.debt(notes(&lock(&self.unstored))).set_due(true);
        }
    }
}

impl Facts for Account {
    fn put(&self, key: String, json: String) {
        let mut unstored = lock(&self.unstored);
        unstored.insert(key, json);
        self.has_unstored.store(true, Ordering::SeqCst);
    }

    fn get<'a>(&'a self, keys: &'a [String]) -> BoxFuture<'a, Result<Option<String>, ToolError>> {
        Box::pin(async move {
            if let Some(json) = keys
                .iter()
                .find_map(|key| lock(&self.unstored).get(key).cloned())
            {
                return Ok(Some(json));
            }
            let note = |key: &String| Read::Note { key: key.clone() };
            let read = Transaction {
                reads: keys.iter().map(note).collect(),
                ..Transaction::default()
            };
            let found = self.commit(&read).await.map_err(unavailable)?.values;
            Ok(found.into_iter().next())
        })
    }
}

/// What the model is told when the store fails.
pub(super) fn unavailable(error: StoreError) -> ToolError {
    tracing::error!(%error, "a guard could not be checked");
    // Trying again cannot help until a person has changed a setting.
    if error.kind() == StoreErrorKind::Configuration {
        return ToolError::setback(INTERNAL, Setback::StoreMisconfigured);
    }
    ToolError::setback(INTERNAL, Setback::StoreUnavailable).retryable()
}
