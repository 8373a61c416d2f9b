//! One conversation.

use std::fmt::{self, Debug};
use std::sync::{Arc, OnceLock};

use super::dispatcher::Dispatcher;
use super::settings::Settings;
use crate::cancellation::Cancellation;
use crate::context::{Context, Progress};
use crate::error::{INTERNAL, ToolError};
use crate::messages::Refusal;
use crate::store::{Ledger, Scope, StoreError, Time, Transaction, Verdict};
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
        Session::new(self.clone(), Scope::private(token::random::<16>()))
    }

    /// The conversation that the host calls `key`. All sessions with one key and one store share
    /// what they remember, so a key must come from the host and never from the model.
    pub fn conversation(&self, key: impl Into<String>) -> Session {
        Session::new(self.clone(), Scope::shared(key.into()))
    }

    /// All that one MCP caller does without a conversation, where receipts tie calls together.
    #[cfg(feature = "mcp")]
    pub(crate) fn session_of_caller(&self, caller: String) -> Session {
        Session::new(self.clone(), Scope::caller(caller))
    }
}

impl Session {
    fn new(dispatcher: Dispatcher, scope: Scope) -> Self {
        let context = Context {
            session: scope.id.as_str().into(),
            ..Context::default()
        };
        Self {
            dispatcher,
            context,
            account: Arc::new(Account {
                scope,
                ledger: OnceLock::new(),
            }),
        }
    }

    /// The session's name in audit lines and in the store.
    pub fn id(&self) -> &str {
        &self.account.scope.id
    }

    /// Puts a value where `#[context]` parameters find it by its type, and the model cannot.
    #[must_use]
    pub fn with_value<T: Send + Sync + 'static>(mut self, value: T) -> Self {
        self.context.values = self.context.values.with(value);
        self
    }

    /// Stops calls when `cancellation` is cancelled.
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
