//! A catalog with its state and its settings.

use std::fmt::{self, Debug};
use std::io::Write;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use super::audit_sink::Sink;
use super::settings::{DEEPEST_ARGUMENTS, Settings};
use crate::catalog::{Catalog, CatalogError, Tool, Tools};
use crate::guard::{Guard, MaxCalls, MaxOutput, Timeout};
use crate::store::Store;
use crate::time::millis;

/// A catalog, its state, its limits, the store and the audit sink. Cheap to clone and to share.
#[derive(Clone)]
pub struct Dispatcher {
    pub(crate) tools: Arc<Tools>,
    pub(crate) settings: Arc<Settings>,
}

impl<S: Send + Sync + 'static> Catalog<S> {
    /// Gives the tools their state, so that they can be called.
    pub fn bind(&self, state: S) -> Dispatcher {
        let settings = Settings::new(Arc::new(state), self.tools().any(Tool::has_secrets));
        Dispatcher {
            tools: self.tools.clone(),
            settings: Arc::new(settings),
        }
    }
}

impl Dispatcher {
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
        self.set(|settings| settings.arguments.repair = repair)
    }

    /// Top-level keys that a client adds to every call, to be dropped unless a tool declares them.
    #[must_use]
    pub fn with_ignored_keys(self, keys: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.set(|settings| {
            settings.arguments.ignored_keys = keys.into_iter().map(Into::into).collect()
        })
    }

    /// The largest arguments, in bytes. 4 MiB by default.
    #[must_use]
    pub fn with_max_argument_bytes(self, bytes: usize) -> Self {
        self.set(|settings| settings.arguments.max_bytes = bytes)
    }

    /// The deepest arguments. 64 levels by default, and never more than serde_json's 127.
    #[must_use]
    pub fn with_max_argument_depth(self, levels: usize) -> Self {
        self.set(|settings| settings.arguments.max_depth = levels.clamp(1, DEEPEST_ARGUMENTS))
    }

    /// `max_calls` for each tool that declares none.
    #[must_use]
    pub fn with_max_calls(self, calls: u32) -> Self {
        self.set(|settings| settings.defaults.add(Guard::MaxCalls(MaxCalls::new(calls))))
    }

    /// `timeout` for each tool that declares none. It cannot stop a body that never awaits.
    #[must_use]
    pub fn with_timeout(self, limit: Duration) -> Self {
        self.set(|settings| settings.defaults.add(Guard::Timeout(Timeout::new(limit))))
    }

    /// `max_output` for each tool that declares none.
    #[must_use]
    pub fn with_max_output(self, bytes: usize) -> Self {
        self.set(|settings| {
            settings
                .defaults
                .add(Guard::MaxOutput(MaxOutput::new(bytes)))
        })
    }

    /// How long lookups and pending approvals count, and idle conversations are kept. A day by
    /// default.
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
