//! A catalog with its state and its settings.

use std::fmt::{self, Debug};
use std::io::Write;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use super::audit::Sink;
use super::session::Session;
use super::store::{Scope, Store};
use super::token;
use crate::catalog::guard::millis;
use crate::catalog::{Catalog, CatalogError, Reading, Tool, Tools};
use crate::context::Erased;

/// A catalog, its state, its limits, the store and the audit sink. Cheap to clone and to share.
#[derive(Clone)]
pub struct Dispatcher {
    pub(crate) tools: Arc<Tools>,
    pub(crate) settings: Arc<Settings>,
}

#[derive(Clone)]
pub(crate) struct Settings {
    pub(super) state: Arc<Erased>,
    pub reading: Reading,
    /// For each tool that declares none of its own.
    defaults: Limits,
    pub(super) retention_ms: u64,
    pub(super) store: Store,
    pub(super) audit: Option<Arc<Sink>>,
    /// Whether any tool of the whole catalog has a `sensitive` parameter.
    pub(super) has_secrets: bool,
    clock: Arc<dyn Fn() -> SystemTime + Send + Sync>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Limits {
    pub max_calls: Option<u32>,
    pub timeout_ms: Option<u64>,
    pub max_output: Option<usize>,
}

impl Settings {
    pub(crate) fn limits(&self, Tool { guards, .. }: &Tool) -> Limits {
        Limits {
            max_calls: guards.max_calls.or(self.defaults.max_calls),
            timeout_ms: guards.timeout_ms.or(self.defaults.timeout_ms),
            max_output: guards.max_output.or(self.defaults.max_output),
        }
    }

    /// Milliseconds since 1970.
    pub(super) fn now(&self) -> u64 {
        (self.clock)()
            .duration_since(SystemTime::UNIX_EPOCH)
            .map_or(0, millis)
    }
}

impl<S: Send + Sync + 'static> Catalog<S> {
    /// Gives the tools their state, so that they can be called.
    pub fn bind(&self, state: S) -> Dispatcher {
        let settings = Settings {
            state: Arc::new(state),
            reading: Reading::default(),
            defaults: Limits::default(),
            retention_ms: 24 * 60 * 60 * 1000,
            store: Store::memory(),
            audit: None,
            has_secrets: self.tools().any(Tool::has_secrets),
            clock: Arc::new(SystemTime::now),
        };
        Dispatcher {
            tools: self.tools.clone(),
            settings: Arc::new(settings),
        }
    }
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

    /// The tools that can be called.
    pub fn tools(&self) -> impl ExactSizeIterator<Item = &Tool> {
        self.tools.iter()
    }

    /// A dispatcher of just one role's tools, with the same state, store and settings.
    ///
    /// # Errors
    /// If there is no such role.
    pub fn role(&self, name: &str) -> Result<Self, CatalogError> {
        Ok(Self {
            tools: self.tools.role(name)?,
            settings: self.settings.clone(),
        })
    }

    fn set(mut self, change: impl FnOnce(&mut Settings)) -> Self {
        change(Arc::make_mut(&mut self.settings));
        self
    }

    /// Whether to repair arguments that have one clear reading. On by default.
    #[must_use]
    pub fn with_repair(self, repair: bool) -> Self {
        self.set(|settings| settings.reading.repair = repair)
    }

    /// Top-level keys that a client adds to every call, to be dropped unless a tool declares them.
    #[must_use]
    pub fn with_ignored_keys(self, keys: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.set(|settings| {
            settings.reading.ignored_keys = keys.into_iter().map(Into::into).collect()
        })
    }

    /// The largest arguments, in bytes. 4 MiB by default.
    #[must_use]
    pub fn with_max_argument_bytes(self, bytes: usize) -> Self {
        self.set(|settings| settings.reading.max_bytes = bytes)
    }

    /// The deepest arguments. 64 levels by default, and never more than serde_json's 127.
    #[must_use]
    pub fn with_max_argument_depth(self, levels: usize) -> Self {
        self.set(|settings| settings.reading.max_depth = levels.clamp(1, 127))
    }

    /// `max_calls` for each tool that declares none.
    #[must_use]
    pub fn with_max_calls(self, calls: u32) -> Self {
        self.set(|settings| settings.defaults.max_calls = Some(calls))
    }

    /// `timeout` for each tool that declares none. It cannot stop a body that never awaits.
    #[must_use]
    pub fn with_timeout(self, limit: Duration) -> Self {
        self.set(|settings| settings.defaults.timeout_ms = Some(millis(limit)))
    }

    /// `max_output` for each tool that declares none.
    #[must_use]
    pub fn with_max_output(self, bytes: usize) -> Self {
        self.set(|settings| settings.defaults.max_output = Some(bytes))
    }

    /// How long lookups and pending approvals count, and idle conversations are kept. A day by default.
    #[must_use]
    pub fn with_retention(self, retention: Duration) -> Self {
        self.set(|settings| settings.retention_ms = millis(retention).max(1))
    }

    /// Where sessions keep what they remember. In this process by default.
    #[must_use]
    pub fn with_store(self, store: Store) -> Self {
        self.set(|settings| settings.store = store)
    }

    /// Writes a line of JSON to `sink` for every call, with `sensitive` values redacted.
    ///
    /// Each line is written and flushed on the calling task. A failure goes to the `tracing` log.
    #[must_use]
    pub fn with_audit(self, sink: impl Write + Send + 'static) -> Self {
        self.set(|settings| settings.audit = Some(Arc::new(Sink::new(sink))))
    }

    /// The clock for `within`, retention and audit lines, in place of the system's.
    #[must_use]
    pub fn with_clock(self, clock: impl Fn() -> SystemTime + Send + Sync + 'static) -> Self {
        self.set(|settings| settings.clock = Arc::new(clock))
    }
}

impl Debug for Dispatcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Dispatcher")
            .field("tools", &self.tools().map(Tool::name).collect::<Vec<_>>())
            .finish_non_exhaustive()
    }
}
