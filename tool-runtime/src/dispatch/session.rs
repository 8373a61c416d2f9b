//! One conversation.

use std::fmt::{self, Debug};
use std::sync::{Arc, OnceLock};

use super::dispatcher::{Dispatcher, Settings};
use super::outcome::Outcome;
use super::path::Attempt;
use super::store::{Ledger, Scope, StoreError, Time};
use crate::context::{Cancellation, Context, Progress};

/// One conversation: the caller's values, what was looked up, the counts and the pending approvals.
///
/// A clone is the same conversation, and may be used from another task at the same time. What the
/// `with_` methods set belongs to the clone that they return.
#[derive(Clone)]
pub struct Session {
    pub(crate) dispatcher: Dispatcher,
    pub(crate) context: Context,
    memory: Arc<Memory>,
}

struct Memory {
    scope: Scope,
    /// Opened by the first guard that needs it.
    ledger: OnceLock<Box<dyn Ledger>>,
}

impl Session {
    pub(super) fn new(dispatcher: Dispatcher, scope: Scope) -> Self {
        let context = Context {
            session: scope.id.as_str().into(),
            ..Context::default()
        };
        Self {
            dispatcher,
            context,
            memory: Arc::new(Memory {
                scope,
                ledger: OnceLock::new(),
            }),
        }
    }

    /// Everything that one MCP caller does without a conversation, where receipts tie calls together.
    #[cfg(feature = "mcp")]
    pub(crate) fn of_caller(dispatcher: Dispatcher, caller: &str) -> Self {
        Self::new(dispatcher, Scope::caller(caller))
    }

    /// The session's name in audit lines and in the store.
    pub fn id(&self) -> &str {
        &self.memory.scope.id
    }

    /// Puts a value where `#[context]` parameters find it by its type, and the model cannot.
    #[must_use]
    pub fn with_value<T: Send + Sync + 'static>(mut self, value: T) -> Self {
        self.context.values = self.context.values.with(Arc::new(value));
        self
    }

    /// Stops calls when `cancellation` is cancelled.
    #[must_use]
    pub fn with_cancellation(mut self, cancellation: Cancellation) -> Self {
        self.context.control.cancellation = Some(cancellation);
        self
    }

    /// Hears what tools report through [`Context::progress`].
    #[must_use]
    pub fn with_progress(mut self, listener: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        self.context.control.on_progress = Some(Arc::new(listener));
        self
    }

    /// Checks a call and, if it passes, runs it. `arguments` is the JSON text as the model sent it.
    ///
    /// Whatever goes wrong, a panic included, is an [`Outcome`].
    pub fn call<'a>(
        &'a self,
        name: &'a str,
        arguments: &'a str,
    ) -> impl Future<Output = Outcome> + Send + 'a {
        Attempt::new(self, name, arguments).run_and_remember()
    }

    /// [`call`](Self::call) for a program without an executor. It blocks the thread, and a body
    /// that needs a particular runtime, such as tokio's, does not get one.
    pub fn call_blocking(&self, name: &str, arguments: &str) -> Outcome {
        pollster::block_on(self.call(name, arguments))
    }

    pub(super) fn settings(&self) -> &Settings {
        &self.dispatcher.settings
    }

    pub(super) fn time(&self) -> Time {
        Time {
            now: self.settings().now(),
            retention: self.settings().retention_ms,
        }
    }

    pub(super) fn ledger(&self) -> Result<&dyn Ledger, StoreError> {
        if let Some(ledger) = self.memory.ledger.get() {
            return Ok(&**ledger);
        }
        let opened = self
            .settings()
            .store
            .open(&self.memory.scope, self.time())?;
        Ok(&**self.memory.ledger.get_or_init(|| opened))
    }
}

impl Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session")
            .field("id", &self.id())
            .finish_non_exhaustive()
    }
}
