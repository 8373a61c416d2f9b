//! One conversation.

use std::fmt::{self, Debug};
use std::sync::{Arc, OnceLock};

use serde_json::json;

use super::dispatcher::Dispatcher;
use super::pending::{Held, not_waiting};
use super::settings::Settings;
use crate::cancellation::Cancellation;
use crate::context::{Context, Progress};
use crate::error::{INTERNAL, ToolError};
use crate::messages::Refusal;
use crate::store::{
    Check, Commit, Effect, Ledger, Scope, StoreError, StoreErrorKind, Time, Transaction, Verdict,
};
use crate::token;

/// One conversation: the caller's values, what was looked up, the counts and the pending
/// approvals.
///
/// A clone is the same conversation, and may be used from another task at the same time. What the
/// `with_` methods set belongs to the clone that they return.
#[derive(Clone)]
pub struct Session {
    pub(crate) dispatcher: Dispatcher,
    pub(crate) context: Context,
    /// Whether a body that is not idempotent outlives a cancellation, and is only told of it.
    pub(crate) finishes_writes: bool,
    account: Arc<Account>,
}

struct Account {
    scope: Scope,
    /// Opened by the first guard that needs it.
    ledger: OnceLock<Box<dyn Ledger>>,
}

impl Dispatcher {
    /// Starts a conversation.
    pub fn session(&self) -> Session {
        Session::new(
            self.clone(),
            Scope::unnamed(token::random::<16>(), self.caller.clone()),
        )
    }

    /// The conversation that the host calls `key`. All sessions with one key and one store share
    /// what they remember, so a key must come from the host and never from the model.
    pub fn conversation(&self, key: impl Into<String>) -> Session {
        let id = match &self.caller {
            // Two callers may pick one key.
            Some(caller) => json!([caller, key.into()]).to_string(),
            None => key.into(),
        };
        Session::new(self.clone(), Scope::named(id, self.caller.clone()))
    }

    /// All that one MCP caller does without a conversation, where receipts tie calls together.
    #[cfg(feature = "mcp")]
    pub(crate) fn into_session_of(self, caller: String) -> Session {
        Session::new(self, Scope::caller(caller))
    }
}

impl Session {
    pub(super) fn new(dispatcher: Dispatcher, scope: Scope) -> Self {
        let context = Context {
            session: scope.id.as_str().into(),
            cut: dispatcher.gate.as_ref().map(|gate| gate.cut().clone()),
            ..Context::default()
        };
        Self {
            dispatcher,
            context,
            finishes_writes: false,
            account: Arc::new(Account {
                scope,
                ledger: OnceLock::new(),
            }),
        }
    }

    /// The session's name in audit lines. That of a caller's conversation holds both names.
    pub fn id(&self) -> &str {
        &self.context.session
    }

    pub(super) fn scope(&self) -> &Scope {
        &self.account.scope
    }

    /// Puts a value where `#[context]` parameters find it by its type, and the model cannot.
    #[must_use]
    pub fn with_value<T: Send + Sync + 'static>(mut self, value: T) -> Self {
        self.context.values = self.context.values.with(value);
        self
    }

    /// Stops calls when `cancellation` is cancelled. A call that has not started uses nothing up,
    /// and an async body is dropped at its next `.await`.
    #[must_use]
    pub fn with_cancellation(mut self, cancellation: Cancellation) -> Self {
        self.context.cancellation = Some(cancellation);
        self
    }

    /// Hears what tools report through [`Context::progress`].
    #[must_use]
    pub fn with_progress(mut self, listener: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        self.context.on_progress = Some(Arc::new(listener));
        self
    }

    pub(super) fn settings(&self) -> &Settings {
        &self.dispatcher.settings
    }

    pub(super) fn time(&self) -> Time {
        Time {
            now: self.settings().now(),
            retention_ms: self.settings().retention_ms,
        }
    }

    pub(super) fn ledger(&self) -> Result<&dyn Ledger, StoreError> {
        if let Some(ledger) = self.account.ledger.get() {
            return Ok(&**ledger);
        }
        let opened = self
            .settings()
            .store
            .open(&self.account.scope, self.time())?;
        Ok(&**self.account.ledger.get_or_init(|| opened))
    }

    pub(super) async fn transact(&self, transaction: &Transaction) -> Result<Verdict, StoreError> {
        self.ledger()?.transact(transaction, self.time()).await
    }

    /// For a transaction without checks.
    pub(super) async fn commit(&self, transaction: &Transaction) -> Result<Commit, StoreError> {
        match self.transact(transaction).await? {
            Verdict::Committed(commit) => Ok(commit),
            Verdict::Refused { .. } => {
                let message = "the store refused a transaction that has no checks";
                Err(StoreError::new(StoreErrorKind::Malformed, message))
            }
        }
    }

    /// The pending calls that a transaction without checks reads.
    pub(super) async fn read_held(
        &self,
        transaction: &Transaction,
    ) -> Result<Vec<Held>, StoreError> {
        let values = self.commit(transaction).await?.values;
        values.iter().map(|value| Held::parse(value)).collect()
    }

    /// Ends a pending call without running it. The store lets only one caller do so.
    pub(super) async fn take_pending(&self, id: &str) -> Result<(), ToolError> {
        let take = Transaction {
            checks: vec![Check::Holds { key: id.to_owned() }],
            ..Transaction::of_effects(vec![Effect::Take { key: id.to_owned() }])
        };
        match self.transact(&take).await.map_err(unavailable)? {
            Verdict::Committed(_) => Ok(()),
            Verdict::Refused { .. } => Err(not_waiting()),
        }
    }
}

/// What the model is told when the store fails.
pub(super) fn unavailable(error: StoreError) -> ToolError {
    tracing::error!(%error, "a guard could not be checked");
    ToolError::refusal(INTERNAL, Refusal::StoreUnavailable).retryable()
}

impl Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session")
            .field("id", &self.id())
            .finish_non_exhaustive()
    }
}
