//! The policies as guards, on the store in memory or on SQLite.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};
use tempfile::TempDir;
use tool_runtime::guard::{CallPattern, Limit, NotAfter, Prerequisite};
use tool_runtime::{Catalog, Dispatcher, DynamicTool, Output, Store, ToolError};

use crate::case::{Call, Case, Enforcer, Policy};

const RETENTION: Duration = Duration::from_secs(30 * 24 * 3600);

pub struct Ours {
    dispatcher: Dispatcher,
    second: Arc<AtomicU64>,
    /// The folder of the SQLite file, which is removed with it.
    _folder: Option<TempDir>,
}

impl Ours {
    pub fn in_memory(policy: Policy) -> Self {
        Self::new(policy, Store::memory(), None)
    }

    pub fn on_sqlite(policy: Policy) -> Self {
        let folder = TempDir::new().unwrap();
        let store = Store::sqlite(folder.path().join("store.sqlite")).unwrap();
        Self::new(policy, store, Some(folder))
    }

    fn new(policy: Policy, store: Store, folder: Option<TempDir>) -> Self {
        let second = Arc::new(AtomicU64::new(0));
        let clock = second.clone();
        let tools = [tool("find"), tool("edit"), guarded(policy)];
        let catalog: Catalog = Catalog::new().with_tools(tools).unwrap();
        let dispatcher = catalog
            .bind(())
            .with_store(store)
            .with_retention(RETENTION)
            .with_clock(move || {
                let seconds = 1_900_000_000 + clock.load(Ordering::Relaxed);
                SystemTime::UNIX_EPOCH + Duration::from_secs(seconds)
            });
        Self {
            dispatcher,
            second,
            _folder: folder,
        }
    }
}

impl Enforcer for Ours {
    fn call(&mut self, call: &Call) -> bool {
        self.second.store(call.second, Ordering::Relaxed);
        let arguments = json!({
            "id": call.id,
            "cents": call.cents,
            "ending": call.ending,
            "returned_id": call.returned_id,
        });
        let session = self
            .dispatcher
            .for_caller(call.caller)
            .conversation(call.conversation);
        let outcome = session.call_blocking(call.tool, &arguments.to_string());
        let code = outcome.code();
        if ["precondition_failed", "limit_reached"].contains(&code) {
            return false;
        }
        assert_eq!(code, call.ending);
        true
    }
}

fn tool(name: &str) -> DynamicTool {
    let schema = json!({
        "type": "object",
        "properties": {"id": {"type": "string"}, "cents": {"type": "integer", "minimum": 0}},
        "required": ["id", "cents"],
    });
    DynamicTool::new(name, "A tool.", schema, |arguments, _| body(arguments))
}

async fn body(arguments: Value) -> Result<Output, ToolError> {
    match arguments["ending"].as_str() {
        Some("ok") => Output::json(&json!({"id": arguments["returned_id"]})),
        Some("declined") => Err(ToolError::new("declined", "Not this time.")),
        _ => Err(ToolError::internal("the database is away")),
    }
}

fn guarded(policy: Policy) -> DynamicTool {
    let about = |tool| CallPattern::new(tool).with_key("id", "id");
    let returned_by = |tool| CallPattern::new(tool).with_path("return.id", "id");
    let found = Prerequisite::matching(returned_by("find"));
    match policy.case {
        Case::ReturnKey => requiring(found, policy),
        Case::KeyAndLiteral => {
            let lookup = about("find").with_literal("return.id", "0");
            requiring(Prerequisite::matching(lookup), policy)
        }
        Case::EitherOr => requiring(found.or(returned_by("edit")), policy),
        Case::Once => requiring(found.once(), policy),
        Case::ResetBy => requiring(found.reset_by(about("edit")), policy),
        Case::NotAfter => forbidden(NotAfter::new(about("edit")), policy),
        Case::CallsInWindow => limited(Limit::calls(policy.most), policy),
        Case::CallsPerKey => limited(Limit::calls(policy.most).per("id"), policy),
        Case::SuccessesPerKey => limited(Limit::successes(policy.most).per("id"), policy),
        Case::Sum => limited(Limit::sum("cents", policy.most), policy),
        Case::Distinct => limited(Limit::distinct("id", policy.most), policy),
    }
}

fn requiring(mut guard: Prerequisite, policy: Policy) -> DynamicTool {
    if let Some(seconds) = policy.within {
        guard = guard.within(Duration::from_secs(seconds));
    }
    tool("pay").requires(guard)
}

fn forbidden(mut guard: NotAfter, policy: Policy) -> DynamicTool {
    if let Some(seconds) = policy.within {
        guard = guard.within(Duration::from_secs(seconds));
    }
    if policy.per_caller {
        guard = guard.per_caller();
    }
    tool("pay").not_after(guard)
}

fn limited(mut guard: Limit, policy: Policy) -> DynamicTool {
    if let Some(seconds) = policy.within {
        guard = guard.within(Duration::from_secs(seconds));
    }
    if policy.per_caller {
        guard = guard.per_caller();
    }
    tool("pay").limit(guard)
}
