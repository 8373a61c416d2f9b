//! A newer lookup ends what it contradicts, and nothing else.

use serde_json::{Value, json};
use tool_runtime::{Call, Catalog, Context, Dispatcher, DynamicTool, Output, Session};

use crate::stores::stage::Stage;

/// What the next lookup returns. It is no argument, so that two lookups can have the same ones.
struct Answer(Value);

fn tools(stage: &Stage, guard: &str) -> Dispatcher {
    let text = json!({"type": "string"});
    let schema =
        json!({"type": "object", "properties": {"id": text, "view": text}, "required": ["id"]});
    let get = DynamicTool::new(
        "get",
        "Gets.",
        schema.clone(),
        |_, cx: Context| async move { Output::json(&cx.require::<Answer>()?.0) },
    );
    let act = DynamicTool::new("act", "Acts.", schema, |_, _| async { Ok("Done.".into()) });
    let catalog = Catalog::new().with_tools([get.read_only(), act.guard(guard)]);
    catalog.unwrap().bind(()).with_store(stage.store())
}

async fn get(session: &Session, id: &str, view: &str, answer: Value) {
    let arguments = json!({"id": id, "view": view}).to_string();
    let session = session.clone().with_value(Answer(answer));
    assert_eq!(session.call("get", &arguments).await.code(), "ok");
}

/// Those of the ids A, B and C for which `act` runs.
async fn permitted(session: &Session) -> String {
    let mut ids = String::new();
    for id in ["A", "B", "C"] {
        match session
            .call("act", &json!({"id": id}).to_string())
            .await
            .code()
        {
            "ok" => ids += id,
            refusal => assert_eq!(refusal, "precondition_failed"),
        }
    }
    ids
}

on_each_store!(
    async fn the_newest_lookup_decides_whatever_its_other_arguments(stage: &Stage) {
        let guard = r#"requires(get(id, return.status = "pending"))"#;
        let session = tools(stage, guard).conversation("c");
        let status = |status| json!({"status": status});
        get(&session, "A", "short", status("pending")).await;
        get(&session, "B", "short", status("pending")).await;
        get(&session, "A", "long", status("shipped")).await;
        assert_eq!(permitted(&session).await, "B");
        get(&session, "A", "short", status("pending")).await;
        get(&session, "B", "long", Value::Null).await;
        assert_eq!(permitted(&session).await, "A");
    }

    async fn a_newer_list_ends_only_the_items_that_it_contradicts(stage: &Stage) {
        let guard = r#"requires(get(return.id = id, return.status = "pending"))"#;
        let session = tools(stage, guard).conversation("c");
        let order = |id, status| json!({"id": id, "status": status});
        get(
            &session,
            "ana",
            "all",
            json!([order("A", "pending"), order("B", "pending")]),
        )
        .await;
        get(
            &session,
            "ana",
            "new",
            json!([order("A", "shipped"), order("C", "pending")]),
        )
        .await;
        assert_eq!(permitted(&session).await, "BC");
    }

    async fn either_of_two_literals_stays_met_when_the_value_moves_between_them(stage: &Stage) {
        let guard = r#"requires(get(id, return = "paid") | get(id, return = "sent"))"#;
        let session = tools(stage, guard).conversation("c");
        for (view, status, expected) in [("1", "paid", "A"), ("2", "sent", "A"), ("3", "lost", "")]
        {
            get(&session, "A", view, json!(status)).await;
            assert_eq!(permitted(&session).await, expected);
        }
    }

    async fn a_literal_on_an_argument_of_a_read_says_which_lookup_is_meant(stage: &Stage) {
        let session = tools(stage, r#"requires(get(id, view = "long"))"#).conversation("c");
        get(&session, "A", "long", json!(1)).await;
        get(&session, "A", "short", json!(1)).await;
        get(&session, "B", "short", json!(1)).await;
        assert_eq!(permitted(&session).await, "A");
    }

    async fn the_same_lookup_again_ends_what_it_no_longer_gives(stage: &Stage) {
        for (name, options) in [("plain", ""), ("ordered", ", reset_by(get(view = \"x\"))")] {
            let guard = format!("requires(get(return = id){options})");
            let session = tools(stage, &guard).conversation(name);
            get(&session, "ana", "all", json!(["A", "B"])).await;
            get(&session, "bia", "all", json!(["C"])).await;
            get(&session, "ana", "all", json!(["A"])).await;
            assert_eq!(permitted(&session).await, "AC");
            get(&session, "bia", "all", json!([])).await;
            assert_eq!(permitted(&session).await, "A");
        }
    }

    async fn a_lookup_ends_matches_within_its_own_batch_and_gives_none(stage: &Stage) {
        let session = tools(stage, "requires(get(return = id))").conversation("c");
        get(&session, "ana", "all", json!(["A", "B"])).await;
        let mut calls = vec![Call::new("", "get", r#"{"id": "ana", "view": "all"}"#)];
        for id in ["A", "B", "C"] {
            calls.push(Call::new("", "act", json!({"id": id}).to_string()));
        }
        let session = session.with_value(Answer(json!(["A", "C"])));
        let outcomes = session.batch(&calls).await;
        let codes: Vec<&str> = outcomes.iter().map(|outcome| outcome.code()).collect();
        assert_eq!(
            codes,
            ["ok", "ok", "precondition_failed", "precondition_failed"]
        );
        assert_eq!(permitted(&session).await, "AC");
    }
);

#[test]
fn a_literal_that_is_no_longer_met_ends_nothing_for_a_guard_without_it() {
    let schema =
        json!({"type": "object", "properties": {"id": {"type": "string"}}, "required": ["id"]});
    let tool = |name| {
        DynamicTool::new(name, "Acts.", schema.clone(), |arguments, _| async move {
            Ok(arguments["id"].as_str().unwrap().into())
        })
    };
    let catalog = Catalog::new().with_tools([
        tool("find").read_only(),
        tool("open").guard("requires(find(return = id), once)"),
        tool("reboot").guard(r#"requires(find(return = "root"))"#),
    ]);
    let session = catalog.unwrap().bind(()).session();
    for (name, id, expected) in [
        ("find", "root", "ok"),
        ("find", "guest", "ok"),
        ("reboot", "root", "precondition_failed"),
        ("open", "root", "ok"),
        ("open", "root", "precondition_failed"),
    ] {
        let outcome = session.call_blocking(name, &json!({"id": id}).to_string());
        assert_eq!(outcome.code(), expected, "{name} {id}");
    }
}
