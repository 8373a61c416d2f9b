//! What all the sessions of a dispatcher share.

use std::sync::Arc;
use std::time::SystemTime;

use super::audit_sink::Sink;
use crate::arguments;
use crate::catalog::Tool;
use crate::context::Erased;
use crate::guard::{Guards, Policy};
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
    pub(super) clock: Arc<dyn Fn() -> SystemTime + Send + Sync>,
}

impl Settings {
    pub(super) fn new(state: Arc<Erased>, has_secrets: bool) -> Self {
        Self {
            state,
            arguments: arguments::Options::default(),
            defaults: Guards::default(),
            retention_ms: DAY_MS,
            store: Store::memory(),
            audit: None,
            is_audit_strict: false,
            pool: None,
            has_secrets,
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
