//! What all the sessions of a dispatcher share.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::SystemTime;

use super::audit::sink::Sink;
use super::error_form::ErrorForm;
use super::layer::Layer;
use crate::arguments;
use crate::catalog::{Tool, Tools, WatchedTool};
use crate::context::Erased;
use crate::guard::{Guards, GuardsInForce, Kind};
use crate::store::Store;
use crate::util::pool::Pool;
use crate::util::time::millis;

pub(super) const DAY_MS: u64 = 24 * 60 * 60 * 1000;
pub(super) const MAX_RESTRICTIONS: usize = 500_000;

#[derive(Clone)]
pub(crate) struct Settings {
    /// There is one for each dispatcher that was joined, and never none.
    pub(super) bindings: Vec<Binding>,
    /// The place of each tool's binding, unless that is the first.
    pub(super) binding_of: HashMap<String, usize>,
    pub arguments: arguments::Options,
    pub error_form: ErrorForm,
    pub(super) retention_ms: u64,
    pub(super) store: Store,
    pub(super) is_store_chosen: bool,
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

/// What belongs to the tools of one catalog, and stays with them when dispatchers are joined.
#[derive(Clone)]
pub(super) struct Binding {
    pub state: Arc<Erased>,
    /// Each is for the tools that declare no guard of its kind.
    pub defaults: Guards,
    /// The innermost is first.
    pub layers: Vec<Layer>,
}

impl Settings {
    pub(super) fn new(state: Arc<Erased>, tools: &Tools) -> Self {
        let reaches_the_caller = |entry: &WatchedTool| {
            entry.watchers.reach_the_caller() || entry.tool.guards.kinds().any(Kind::is_per_caller)
        };
        Self {
            bindings: vec![Binding {
                state,
                defaults: Guards::default(),
                layers: Vec::new(),
            }],
            binding_of: HashMap::new(),
            arguments: arguments::Options::default(),
            error_form: ErrorForm::Json,
            retention_ms: DAY_MS,
            store: Store::memory(),
            is_store_chosen: false,
            audit: None,
            is_audit_strict: false,
            pool: None,
            has_secrets: tools.iter().any(Tool::has_secrets),
            has_caller_guards: tools.entries.iter().any(reaches_the_caller),
            has_lasting_restrictions: tools
                .iter()
                .any(|tool| tool.guards.kinds().any(Kind::restricts)),
            max_restrictions: MAX_RESTRICTIONS,
            clock: Arc::new(SystemTime::now),
        }
    }

    pub(super) fn place_of(&self, tool: &Tool) -> usize {
        if self.binding_of.is_empty() {
            return 0;
        }
        self.binding_of.get(tool.name()).copied().unwrap_or(0)
    }

    pub(super) fn binding(&self, tool: &Tool) -> &Binding {
        &self.bindings[self.place_of(tool)]
    }

    #[cfg(feature = "mcp")]
    pub(crate) fn has_layers(&self, tool: &Tool) -> bool {
        !self.binding(tool).layers.is_empty()
    }

    pub(crate) fn guards<'a>(&'a self, tool: &'a Tool) -> GuardsInForce<'a> {
        GuardsInForce::new(&tool.guards, &self.binding(tool).defaults)
    }

    /// Milliseconds since 1970.
    pub(super) fn now(&self) -> u64 {
        (self.clock)()
            .duration_since(SystemTime::UNIX_EPOCH)
            .map_or(0, millis)
    }
}
