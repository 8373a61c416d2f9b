//! Guards on history, given values that are spelt twice, are secret or are very many.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tool_runtime::guard::{CallPattern, Limit, NotAfter};
use tool_runtime::{Catalog, Content, DynamicTool, Output, Prerequisite, Session, catalog, tool};
use tool_tests::Clock;

fn call(session: &Session, name: &str, arguments: Value) -> String {
    session
        .call_blocking(name, &arguments.to_string())
        .code()
        .to_owned()
}

fn dynamic(name: &str, properties: Value) -> DynamicTool {
    let schema = json!({"type": "object", "properties": properties});
    DynamicTool::new(name, "Acts.", schema, |arguments, _| async move {
        Output::json(&arguments)
    })
}

#[test]
fn a_uuid_in_another_case_is_the_same_value() {
    /// Refunds.
    #[tool(limit(successes = 1, per(id)))]
    fn refund(#[doc = "The order."] id: uuid::Uuid) {
        _ = id;
    }
    /// Cancels.
    #[tool(not_after(refund(id)))]
    fn cancel(#[doc = "The order."] id: uuid::Uuid) {
        _ = id;
    }
    let session = catalog![refund, cancel].unwrap().bind(()).session();
    let id = "abcdef00-0000-4000-8000-000000000000";
    assert_eq!(call(&session, "refund", json!({"id": id})), "ok");
    let shouted = json!({"id": id.to_uppercase()});
    assert_eq!(call(&session, "refund", shouted.clone()), "limit_reached");
    assert_eq!(call(&session, "cancel", shouted), "precondition_failed");
}

#[test]
fn an_object_is_the_same_with_its_defaults_written_out() {
    #[derive(Deserialize, Serialize, JsonSchema)]
    struct Trip {
        to: String,
        #[serde(default)]
        insured: bool,
        note: Option<String>,
    }
    /// Books.
    #[tool(limit(successes = 1, per(trip)))]
    fn book(#[doc = "The trip."] trip: Trip) -> Trip {
        trip
    }
    /// Holds.
    #[tool(not_after(book(trip)))]
    fn hold(#[doc = "The trip."] trip: Trip) -> Trip {
        trip
    }
    let session = catalog![book, hold].unwrap().bind(()).session();
    assert_eq!(call(&session, "book", json!({"trip": {"to": "X"}})), "ok");
    let spelt_out = json!({"trip": {"to": "X", "insured": false, "note": null}});
    assert_eq!(call(&session, "book", spelt_out.clone()), "limit_reached");
    assert_eq!(call(&session, "hold", spelt_out), "precondition_failed");
    let other = json!({"trip": {"to": "X", "insured": true}});
    assert_eq!(call(&session, "hold", other), "ok");
}

#[test]
fn limits_with_one_name_must_divide_and_hide_their_values_alike() {
    let text = json!({"type": "string"});
    let cents = json!({"type": "integer", "minimum": 0});
    let secret = json!({"type": "integer", "minimum": 0, "x-sensitive": true});
    let properties = json!({"a": text, "b": text, "c": text, "cents": cents, "secret": secret});
    let builds = |second: Limit| {
        let first = Limit::sum("cents", 9).per("a").per("b");
        let tools = [
            dynamic("first", properties.clone()).limit(first.named("money").if_present()),
            dynamic("second", properties.clone()).limit(second.named("money").if_present()),
        ];
        Catalog::<()>::new().with_tools(tools).is_ok()
    };
    assert!(builds(Limit::sum("cents", 9).per("a").per("c")));
    assert!(!builds(Limit::sum("cents", 9).per("b").per("a")));
    assert!(!builds(Limit::sum("cents", 9).per("a").per("cents")));
    assert!(!builds(Limit::sum("secret", 9).per("a").per("b")));
}

#[test]
fn a_refusal_does_not_repeat_a_nested_secret() {
    let number = json!({"type": "string", "x-sensitive": true});
    let card = json!({"card": {"type": "object", "properties": {"number": number}}});
    let checked = CallPattern::new("check").with_path("card.number", "card.number");
    let tools = [
        dynamic("check", card.clone()),
        dynamic("pay", card).requires(Prerequisite::matching(checked)),
    ];
    let session = Catalog::new().with_tools(tools).unwrap().bind(()).session();
    let outcome = session.call_blocking("pay", r#"{"card": {"number": "4111"}}"#);
    assert_eq!(outcome.code(), "precondition_failed");
    assert!(!outcome.to_text().contains("4111"), "{}", outcome.to_text());
}

#[test]
fn calls_without_guards_keep_a_conversation_and_its_restrictions_alive() {
    let tools = [
        dynamic("ping", json!({})),
        dynamic("pay", json!({})).not_after(NotAfter::new(CallPattern::new("pay"))),
    ];
    let clock = Clock::default();
    let dispatcher = Catalog::new()
        .with_tools(tools)
        .unwrap()
        .bind(())
        .with_clock(clock.reader())
        .with_retention(Duration::from_secs(100));
    let call = |name| call(&dispatcher.conversation("c"), name, json!({}));
    assert_eq!(call("pay"), "ok");
    for _ in 0..3 {
        clock.advance(60);
        assert_eq!(call("ping"), "ok");
    }
    assert_eq!(call("pay"), "precondition_failed");
    clock.advance(101);
    assert_eq!(call("pay"), "ok");
}

#[test]
fn a_result_with_too_many_values_says_so_and_still_counts_as_a_call() {
    let listed = CallPattern::new("search").with_path("return.ids", "id");
    let tools = [
        dynamic("search", json!({})),
        dynamic("open", json!({"id": {"type": "integer"}}))
            .requires(Prerequisite::matching(listed).if_present()),
        dynamic("rate", json!({})).requires(Prerequisite::new("search")),
    ];
    let session = Catalog::new().with_tools(tools).unwrap().bind(()).session();
    let ids: Vec<u32> = (0..50_001).collect();
    let found = session.call_blocking("search", &json!({"ids": ids}).to_string());
    assert!(found.warning().unwrap().contains("narrower lookup"));
    assert_eq!(
        call(&session, "open", json!({"id": 1})),
        "precondition_failed"
    );
    assert_eq!(call(&session, "rate", json!({})), "ok");
}

#[test]
fn content_that_is_all_text_meets_a_return_key() {
    /// Names the user.
    #[tool(read_only)]
    fn whoami() -> Content {
        Content::text("ana")
    }
    /// Greets.
    #[tool(requires(whoami(return = user)))]
    fn greet(#[doc = "The user."] user: &str) -> &str {
        user
    }
    let session = catalog![whoami, greet].unwrap().bind(()).session();
    assert_eq!(call(&session, "whoami", json!({})), "ok");
    assert_eq!(call(&session, "greet", json!({"user": "ana"})), "ok");
}

#[test]
fn a_guard_is_shown_as_it_is_declared() {
    let tool = dynamic("pay", json!({"id": {}})).limit(Limit::successes(1).per("id"));
    let catalog = Catalog::<()>::new().with_tool(tool).unwrap();
    let guard = catalog.tool("pay").unwrap().guards().next().unwrap();
    assert_eq!(guard.to_string(), "limit(successes = 1, per(id))");
}
