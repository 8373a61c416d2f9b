//! A restriction looks at each item of a list.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use tool_runtime::{Session, catalog, tool};
use tool_tests::code;

#[derive(Deserialize, JsonSchema)]
struct Line {
    #[expect(dead_code)]
    order_id: String,
}

/// Refunds orders.
#[tool(limit(successes = 1, per(lines.order_id)))]
fn refund(#[doc = "The lines."] lines: Vec<Line>) -> usize {
    lines.len()
}

/// Sends a letter.
#[tool(limit(calls = 3, per(to)))]
fn send(#[doc = "The readers."] to: Vec<String>) -> usize {
    to.len()
}

/// Digs at a point.
#[tool(limit(calls = 1, per(point)))]
fn dig(#[doc = "The point."] point: (u8, u8)) -> u8 {
    point.0
}

/// Ships orders.
#[tool]
fn ship(#[doc = "The orders."] ids: Vec<String>) -> usize {
    ids.len()
}

/// Cancels orders.
#[tool(not_after(ship(ids)))]
fn cancel(#[doc = "The orders."] ids: Vec<String>) -> usize {
    ids.len()
}

/// Counts the stock.
#[tool(read_only)]
fn count() {}

/// Relabels orders.
#[tool(requires(count, reset_by(ship(ids))))]
fn relabel(#[doc = "The orders."] ids: Vec<String>) -> usize {
    ids.len()
}

fn session() -> Session {
    let catalog = catalog![refund, send, dig, ship, cancel, count, relabel];
    catalog.unwrap().bind(()).session()
}

#[test]
fn a_limit_counts_an_item_as_often_as_the_call_holds_it() {
    let session = session();
    let line = json!({"order_id": "A"});
    let thrice = json!({"lines": [line, line, line]}).to_string();
    let refusal = session
        .call_blocking("refund", &thrice)
        .into_result()
        .unwrap_err();
    assert_eq!(refusal.code(), "limit_reached");
    assert!(refusal.is_retryable() && refusal.message().ends_with("Leave out the repeats."));
    assert_eq!(code(&session, "refund", json!({"lines": [line]})), "ok");

    for (times, expected) in [
        (500, "limit_reached"),
        (2, "ok"),
        (2, "limit_reached"),
        (1, "ok"),
    ] {
        assert_eq!(
            code(&session, "send", json!({"to": vec!["ana"; times]})),
            expected
        );
    }
}

#[test]
fn a_tuple_is_one_value() {
    let session = session();
    for (point, expected) in [([5, 5], "ok"), ([5, 6], "ok"), ([5, 5], "limit_reached")] {
        assert_eq!(code(&session, "dig", json!({"point": point})), expected);
    }
}

#[test]
fn a_ban_and_a_reset_hold_for_any_list_that_shares_an_item() {
    let session = session();
    assert_eq!(code(&session, "count", json!({})), "ok");
    assert_eq!(code(&session, "ship", json!({"ids": ["A", "B"]})), "ok");
    for name in ["cancel", "relabel"] {
        for ids in [
            json!(["A"]),
            json!(["B", "A"]),
            json!(["A", "B", "B"]),
            json!(["C", "B"]),
        ] {
            assert_eq!(
                code(&session, name, json!({"ids": ids})),
                "precondition_failed",
                "{ids}"
            );
        }
        assert_eq!(code(&session, name, json!({"ids": ["C"]})), "ok");
    }
}
