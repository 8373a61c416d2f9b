//! What all the sessions of a dispatcher share.

use std::sync::Arc;
use std::time::SystemTime;

use super::audit_sink::Sink;
use crate::arguments;
use crate::catalog::{Entry, Tool, Tools};
use crate::context::Erased;
use crate::guard::{Guards, Kind, Policy};
use crate::pool::Pool;
use crate::store::Store;
use crate::time::millis;

const DAY_MS: u64 = 24 * 60 * 60 * 1000;

#[derive(Clone)]
pub(crate) struct Settings {
    pub(super) state: Arc<Erased>,
    pub arguments: arguments::Options,
    /// Each is for the tools that declare no guard of its kind.
    pub(super) defaults: Guards,
    pub(super) retention_ms: u64,
    pub(super) store: Store,
    pub(super) audit: Option<Arc<Sink>>,
    pub(super) is_audit_strict: bool,
    /// Without one, sync bodies and rules run on the executor.
    pub(super) pool: Option<Pool>,

    /// Whether any tool of the whole catalog has a `sensitive` parameter.
    pub(super) has_secrets: bool,
    /// Whether any guard of the whole catalog has `scope = caller`.
    pub has_caller_guards: bool,
    /// Whether any guard of the whole catalog keeps something until its scope is idle.
    pub(super) has_lasting_restrictions: bool,
    pub(super) max_restrictions: usize,
    pub(super) clock: Arc<dyn Fn() -> SystemTime + Send + Sync>,
}

impl Settings {
    pub(super) fn new(state: Arc<Erased>, tools: &Tools) -> Self {
        let reaches_the_caller = |entry: &Entry| {
            entry.watchers.reach_the_caller() || entry.tool.guards.kinds().any(Kind::is_per_caller)
        };
        Self {
            state,
            arguments: arguments::Options::default(),
            defaults: Guards::default(),
            retention_ms: DAY_MS,
            store: Store::memory(),
            audit: None,
            is_audit_strict: false,
            pool: None,
            has_secrets: tools.iter().any(Tool::has_secrets),
            has_caller_guards: tools.entries.iter().any(reaches_the_caller),
            has_lasting_restrictions: tools
                .iter()
                .any(|tool| tool.guards.kinds().any(Kind::restricts)),
            max_restrictions: 500_000,
            clock: Arc::new(SystemTime::now),
        }
    }

    pub(crate) fn policy<'a>(&'a self, tool: &'a Tool) -> Policy<'a> {
        Policy::new(&tool.guards, &self.defaults)
    }

    /// Milliseconds since 1970.
    pub(super) fn now(&self) -> u64 {
        (self.clock)()
            .duration_since(SystemTime::UNIX_EPOCH)
            .map_or(0, millis)
    }
}
