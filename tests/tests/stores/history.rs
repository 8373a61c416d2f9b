//! Guards on history under races, long waits, lost replies and large results.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value, json};
use tokio::sync::Barrier;
use tokio::task::JoinSet;
use tool_runtime::guard::{CallPattern, Limit, NotAfter, Prerequisite};
use tool_runtime::{Catalog, Dispatcher, DynamicTool, Output, Session, Store};
use tool_tests::proxy::{Fault, Proxy};
use tool_tests::redis::Redis;

use crate::stores::stage::Stage;

const DAY: u64 = 24 * 3600;
const WEEK: Duration = Duration::from_secs(7 * DAY);
const PAYMENT: &str = r#"{"id": "order-0", "cents": 30}"#;

fn schema() -> Value {
    json!({
        "type": "object",
        "properties": {
            "id": {"type": "string", "default": "none"},
            "ids": {"type": "array", "items": {"type": "string"}, "default": ["none"]},
            "cents": {"type": "integer", "minimum": 0, "default": 0},
        },
    })
}

fn tool(name: &str) -> DynamicTool {
    observed(name, || {})
}

/// A tool that calls `on_start` when its body starts.
fn observed(name: &str, on_start: impl Fn() + Send + Sync + 'static) -> DynamicTool {
    DynamicTool::new(name, "A tool.", schema(), move |_, _| {
        on_start();
        async {
            tokio::task::yield_now().await;
            Ok("Done.".into())
        }
    })
}

fn order_ids(count: usize) -> Vec<String> {
    (0..count).map(|number| format!("order-{number}")).collect()
}

fn finder(count: usize) -> DynamicTool {
    DynamicTool::new("find", "Finds orders.", schema(), move |_, _| async move {
        Output::json(&json!({"orders": order_ids(count)}))
    })
}

fn found(mine: &str) -> Prerequisite {
    Prerequisite::matching(CallPattern::new("find").with_path("return.orders", mine))
}

fn bind(tools: impl IntoIterator<Item = DynamicTool>) -> Dispatcher {
    Catalog::new().with_tools(tools).unwrap().bind(())
}

fn replica(stage: &Stage, tools: &Dispatcher, caller: &str) -> Dispatcher {
    let replica = tools.clone().with_store(stage.store());
    replica.with_clock(stage.clock.reader()).for_caller(caller)
}

async fn pay(session: &Session) -> String {
    session.call("pay", PAYMENT).await.code().to_owned()
}

/// Makes 100 payments at once, spread over two replicas and this many conversations. Gives how
/// many succeeded.
async fn race(stage: &Stage, tool: DynamicTool, conversations: usize) -> usize {
    let tools = bind([tool]);
    let replicas = [replica(stage, &tools, "ana"), replica(stage, &tools, "ana")];
    let start = Arc::new(Barrier::new(100));
    let mut calls = JoinSet::new();
    for number in 0..100 {
        let session = replicas[number % 2].conversation((number % conversations).to_string());
        let start = start.clone();
        calls.spawn(async move {
            start.wait().await;
            pay(&session).await
        });
    }
    let mut successes = 0;
    for code in calls.join_all().await {
        match code.as_str() {
            "ok" => successes += 1,
            refusal => assert_eq!(refusal, "limit_reached"),
        }
    }
    successes
}

on_each_store!(
    async fn racing_calls_never_overspend_a_sum(stage: &Stage) {
        let tool = tool("pay").limit(Limit::sum("cents", 500));
        assert_eq!(race(stage, tool, 1).await, 16);
    }

    async fn racing_conversations_never_overspend_their_callers_sum(stage: &Stage) {
        let tool = tool("pay").limit(Limit::sum("cents", 500).within(WEEK).per_caller());
        assert_eq!(race(stage, tool, 7).await, 16);
    }

    async fn one_racing_call_passes_a_limit_of_one_success(stage: &Stage) {
        let tool = tool("pay").limit(Limit::successes(1).per("id"));
        assert_eq!(race(stage, tool, 1).await, 1);
    }

    async fn racing_calls_keep_the_limits_of_both_scopes(stage: &Stage) {
        let tool = tool("pay")
            .limit(Limit::successes(1))
            .limit(Limit::sum("cents", 150).per_caller());
        assert_eq!(race(stage, tool, 7).await, 5);
    }

    async fn a_window_outlives_the_retention(stage: &Stage) {
        let guarded = [
            tool("pay").limit(Limit::calls(1).within(WEEK)),
            tool("pay").limit(Limit::sum("cents", 50).within(WEEK).per_caller()),
            tool("pay").not_after(NotAfter::new(CallPattern::new("pay")).within(WEEK)),
        ];
        for (number, tool) in guarded.into_iter().enumerate() {
            let ana = replica(stage, &bind([tool]), &number.to_string());
            assert_eq!(pay(&ana.conversation("c")).await, "ok");
            stage.clock.advance(WEEK.as_secs() - 1);
            let refusal = pay(&ana.conversation("c")).await;
            assert!(["limit_reached", "precondition_failed"].contains(&refusal.as_str()));
            stage.clock.advance(1);
            assert_eq!(pay(&ana.conversation("c")).await, "ok");
        }
    }

    async fn a_count_with_no_window_ends_with_the_retention_beside_one_that_lasts(stage: &Stage) {
        let tool = tool("pay")
            .limit(Limit::calls(1))
            .limit(Limit::calls(2).within(WEEK));
        let tools = bind([tool]).with_retention(Duration::from_secs(DAY));
        let ana = replica(stage, &tools, "ana");
        for expected in ["ok", "ok", "limit_reached"] {
            assert_eq!(pay(&ana.conversation("c")).await, expected);
            stage.clock.advance(DAY + 1);
        }
    }

    async fn a_call_that_one_scope_refuses_costs_the_other_nothing(stage: &Stage) {
        let tools = bind([tool("pay")
            .limit(Limit::calls(2))
            .limit(Limit::calls(3).per_caller())]);
        // There are many callers, so that on a Cluster their keys fall on each node.
        for caller in 0..20 {
            let first = replica(stage, &tools, &caller.to_string()).conversation("first");
            let second = replica(stage, &tools, &caller.to_string()).session();
            assert_eq!(pay(&first).await, "ok");
            assert_eq!(pay(&first).await, "ok");
            assert_eq!(pay(&first).await, "limit_reached");
            assert_eq!(pay(&second).await, "ok");
            assert_eq!(pay(&second).await, "limit_reached");
        }
    }

    async fn a_call_adds_its_amount_twice_for_a_key_that_it_names_twice(stage: &Stage) {
        let tools = bind([tool("pay").limit(Limit::sum("cents", 50).per("ids"))]);
        let session = replica(stage, &tools, "ana").conversation("c");
        let too_much = r#"{"ids": ["a", "a"], "cents": 30}"#;
        assert_eq!(session.call("pay", too_much).await.code(), "limit_reached");
        let payment = r#"{"ids": ["a", "a"], "cents": 20}"#;
        assert_eq!(session.call("pay", payment).await.code(), "ok");
        assert_eq!(session.call("pay", payment).await.code(), "limit_reached");
    }

    async fn a_call_counts_once_under_a_soft_and_a_hard_limit(stage: &Stage) {
        let soft = Limit::sum("cents", 60).else_approval();
        let tools = bind([tool("pay").limit(soft).limit(Limit::sum("cents", 90))]);
        let session = replica(stage, &tools, "ana").conversation("c");
        assert_eq!(pay(&session).await, "ok");
        assert_eq!(pay(&session).await, "ok");
        let waiting = session.call("pay", PAYMENT).await;
        assert!(
            session
                .approve(waiting.pending().unwrap().id())
                .await
                .is_ok()
        );
        assert_eq!(pay(&session).await, "limit_reached");
    }

    async fn each_of_ten_thousand_returned_ids_is_permitted(stage: &Stage) {
        let tools = bind([finder(10_000), tool("ship").requires(found("ids"))]);
        let session = replica(stage, &tools, "ana").conversation("c");
        let lookup = session.call("find", "{}").await;
        assert_eq!(lookup.code(), "ok");
        assert_eq!(lookup.warning(), None);

        let all = json!({"ids": order_ids(10_000)}).to_string();
        assert_eq!(session.call("ship", &all).await.code(), "ok");
        let stranger = r#"{"ids": ["order-9999", "order-10000"]}"#;
        assert_eq!(
            session.call("ship", stranger).await.code(),
            "precondition_failed"
        );
    }

    async fn once_uses_up_a_lookup_of_ten_thousand_ids(stage: &Stage) {
        let tools = bind([finder(10_000), tool("pay").requires(found("id").once())]);
        let session = replica(stage, &tools, "ana").conversation("c");
        assert_eq!(session.call("find", "{}").await.code(), "ok");
        assert_eq!(pay(&session).await, "ok");
        let last = r#"{"id": "order-9999"}"#;
        assert_eq!(
            session.call("pay", last).await.code(),
            "precondition_failed"
        );
    }
);

#[tokio::test]
#[ignore = "needs redis-server"]
async fn redis_keeps_a_window_for_longer_than_the_retention() {
    let stage = Stage::on_redis();
    let tools = bind([tool("pay").limit(Limit::calls(1).within(WEEK))]);
    let session = replica(&stage, &tools, "ana").conversation("c");
    assert_eq!(pay(&session).await, "ok");

    // Redis does not follow the test's clock, so this drops what it would drop in six days.
    let redis = stage.redis();
    for key in redis.command(&["KEYS", "*"]).lines() {
        let seconds: u64 = redis.command(&["TTL", key]).parse().unwrap();
        if seconds < 6 * DAY {
            redis.command(&["DEL", key]);
        }
    }
    stage.clock.advance(6 * DAY);
    assert_eq!(pay(&session).await, "limit_reached");
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn a_claim_on_two_scopes_is_given_back_after_a_lost_reply() {
    let redis = Redis::start();
    let proxy = Proxy::start(&redis).await;
    let bodies = Arc::new(AtomicUsize::new(0));
    let counter = bodies.clone();
    let guarded = observed("pay", move || _ = counter.fetch_add(1, Ordering::SeqCst))
        .limit(Limit::successes(2))
        .limit(Limit::sum("cents", 90).within(WEEK).per_caller());
    let tools = bind([guarded]).with_store(Store::redis(&proxy.url()).unwrap());

    for fault in [Fault::LostReply, Fault::Outage] {
        bodies.store(0, Ordering::SeqCst);
        let caller = tools.for_caller(format!("{fault:?}"));
        let session = caller.conversation("c");
        assert_eq!(pay(&session).await, "ok");

        proxy.plan(fault, 0);
        pay(&session).await;
        assert!(proxy.has_struck());
        proxy.recover().await;

        pay(&session).await;
        assert_eq!(pay(&session).await, "limit_reached");
        assert_eq!(bodies.load(Ordering::SeqCst), 2, "{fault:?}");
        let other = caller.conversation("other");
        assert_eq!(pay(&other).await, "ok", "{fault:?}");
        assert_eq!(pay(&other).await, "limit_reached", "{fault:?}");
    }
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn admitting_a_call_with_no_rule_is_one_round_trip() {
    let redis = Redis::start();
    let proxy = Arc::new(Proxy::start(&redis).await);
    let at_start = Arc::new(Mutex::new(0));
    let on_start = {
        let proxy = proxy.clone();
        let at_start = at_start.clone();
        move || *at_start.lock().unwrap() = proxy.requests()
    };
    let edit = CallPattern::new("edit").with_key("id", "id");
    let guarded = observed("pay", on_start)
        .requires(found("id").reset_by(edit.clone()).once())
        .not_after(NotAfter::new(edit))
        .limit(Limit::successes(1).per("id"))
        .limit(Limit::distinct("id", 1).else_approval())
        .limit(Limit::sum("cents", 90).within(WEEK).per_caller());
    let tools = bind([finder(3), tool("edit"), guarded]);
    let tools = tools.with_store(Store::redis(&proxy.url()).unwrap());
    let session = tools.for_caller("ana").conversation("c");
    assert_eq!(session.call("find", "{}").await.code(), "ok");

    let before = proxy.requests();
    assert_eq!(pay(&session).await, "ok");
    assert_eq!(*at_start.lock().unwrap() - before, 1);
}
