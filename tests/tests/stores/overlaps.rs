//! A lookup does not count if it overlaps a call that uses it up, resets it or contradicts it.

use std::sync::Arc;

use serde_json::json;
use tokio::sync::Notify;
use tokio::task::JoinHandle;
use tool_runtime::{
    Catalog, Context, Dispatcher, DynamicTool, Outcome, Output, Session, ToolError,
};

use crate::stores::stage::Stage;

const ORDER: &str = r#"{"id": "A"}"#;

/// A session's value that keeps a body from ending.
#[derive(Clone, Default)]
struct Brake {
    has_started: Arc<Notify>,
    may_end: Arc<Notify>,
}

/// A session's value that is the status which a body returns.
struct Status(&'static str);

async fn body(cx: Context) -> Result<Output, ToolError> {
    if let Some(brake) = cx.get::<Brake>() {
        brake.has_started.notify_one();
        brake.may_end.notified().await;
    }
    Ok(cx
        .get::<Status>()
        .map_or("pending", |status| status.0)
        .into())
}

fn tools(stage: &Stage) -> Dispatcher {
    let schema = json!({"type": "object", "properties": {"id": {"type": "string"}}});
    let tool = |name| DynamicTool::new(name, "Acts.", schema.clone(), |_, cx| body(cx));
    let catalog = Catalog::new().with_tools([
        tool("get").read_only(),
        tool("refund").guard("requires(get(id), once)"),
        tool("edit"),
        tool("ship").guard("requires(get(id), reset_by(edit(id)))"),
        tool("cancel").guard(r#"requires(get(id, return = "pending"))"#),
        tool("close").guard(r#"requires(get(id, return = "pending"), if_present)"#),
        tool("step").guard("requires(get(id) | step(id), once)"),
    ]);
    let dispatcher = catalog.unwrap().bind(()).with_store(stage.store());
    dispatcher.with_clock(stage.clock.reader())
}

struct Held {
    brake: Brake,
    call: JoinHandle<Outcome>,
}

impl Held {
    /// Ends when the body has started.
    async fn start(session: &Session, name: &'static str) -> Self {
        let brake = Brake::default();
        let session = session.clone().with_value(brake.clone());
        let call = tokio::spawn(async move { session.call(name, ORDER).await });
        brake.has_started.notified().await;
        Self { brake, call }
    }

    async fn end(self) {
        self.brake.may_end.notify_one();
        assert_eq!(self.call.await.unwrap().code(), "ok");
    }

    async fn drop_midway(self) {
        self.call.abort();
        assert!(self.call.await.unwrap_err().is_cancelled());
    }
}

async fn code(session: &Session, name: &str) -> String {
    session.call(name, ORDER).await.code().to_owned()
}

on_each_store!(
    async fn a_lookup_during_a_use_or_a_reset_does_not_count_on_any_replica(stage: &Stage) {
        for (write, guarded) in [("refund", "refund"), ("refund", "ship"), ("edit", "ship")] {
            let name = format!("{write} {guarded}");
            let (here, there) = (
                tools(stage).conversation(&name),
                tools(stage).conversation(&name),
            );
            assert_eq!(code(&here, "get").await, "ok");
            let running = Held::start(&here, write).await;
            assert_eq!(code(&there, "get").await, "ok");
            assert_eq!(code(&there, guarded).await, "precondition_failed", "{name}");

            let outlasting = Held::start(&there, "get").await;
            running.end().await;
            outlasting.end().await;
            assert_eq!(code(&there, guarded).await, "precondition_failed", "{name}");

            assert_eq!(code(&there, "get").await, "ok");
            assert_eq!(code(&there, guarded).await, "ok", "{name}");
        }
    }

    async fn a_lookup_counts_again_once_a_use_has_been_dropped(stage: &Stage) {
        let tools = tools(stage);
        let first = tools.conversation("c");
        assert_eq!(code(&first, "get").await, "ok");
        Held::start(&first, "refund").await.drop_midway().await;

        let later = tools.conversation("c");
        assert_eq!(code(&later, "get").await, "ok");
        assert_eq!(code(&later, "refund").await, "ok");
    }

    async fn a_use_whose_process_is_gone_is_taken_to_run_for_ten_minutes(stage: &Stage) {
        let gone = tools(stage).conversation("c");
        assert_eq!(code(&gone, "get").await, "ok");
        Held::start(&gone, "refund").await.drop_midway().await;

        let session = tools(stage).conversation("c");
        for (seconds, expected) in [(599, "precondition_failed"), (1, "ok")] {
            stage.clock.advance(seconds);
            assert_eq!(code(&session, "get").await, "ok");
            assert_eq!(code(&session, "refund").await, expected);
        }
    }

    async fn a_slow_lookup_does_not_bring_back_what_a_later_one_contradicted(stage: &Stage) {
        let session = tools(stage).conversation("c");
        let slow = Held::start(&session, "get").await;
        let later = session.clone().with_value(Status("shipped"));
        assert_eq!(code(&later, "get").await, "ok");
        slow.end().await;
        assert_eq!(code(&session, "cancel").await, "precondition_failed");
    }

    async fn a_lookup_of_another_order_does_not_cost_a_slow_one_its_match(stage: &Stage) {
        let session = tools(stage).conversation("c");
        let slow = Held::start(&session, "get").await;
        let other = session.clone().with_value(Status("shipped"));
        assert_eq!(other.call("get", r#"{"id": "B"}"#).await.code(), "ok");
        slow.end().await;
        assert_eq!(code(&session, "close").await, "ok");
    }

    async fn a_call_that_a_running_reset_holds_up_is_told_to_wait(stage: &Stage) {
        let session = tools(stage).conversation("c");
        let running = Held::start(&session, "edit").await;
        stage.clock.advance(60);
        assert_eq!(
            session.call("ship", ORDER).await.error().unwrap().message(),
            "ship must wait for a call of edit that has not ended. Once it has, or in 9 minutes \
             at the latest, repeat the lookup and then this call."
        );
        running.end().await;
    }

    async fn a_call_that_is_its_own_lookup_does_not_overlap_itself(stage: &Stage) {
        let session = tools(stage).conversation("c");
        for name in ["get", "step", "step", "step"] {
            assert_eq!(code(&session, name).await, "ok");
        }
    }
);
