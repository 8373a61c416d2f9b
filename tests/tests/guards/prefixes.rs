//! Each prefixed copy of a catalog has facts and named limits of its own.

use serde::{Deserialize, Serialize};
use serde_json::json;
use tool_runtime::{Context, Fact, Session, ToolError, catalog, rule, tool};
use tool_tests::code;

#[derive(Serialize, Deserialize)]
struct Opened;

impl Fact for Opened {
    const NAME: &str = "opened";
}

/// Opens the till.
#[tool(limit(calls = 2, name = "till"))]
fn open(#[context] cx: &Context) -> Result<(), ToolError> {
    cx.record("till", &Opened)
}

/// The till is open.
#[rule]
async fn is_open(#[context] cx: &Context) -> Result<(), ToolError> {
    let opened = cx.fact::<Opened>("till").await?;
    opened
        .map(drop)
        .ok_or(ToolError::new("closed", "Open the till."))
}

/// Sells.
#[tool(rule(is_open), limit(calls = 2, name = "till"))]
fn sell() {}

fn three_shops() -> Session {
    let shop = catalog![open, sell].unwrap();
    let copy = |prefix| shop.with_prefix(prefix).unwrap().bind(());
    let all = shop
        .bind(())
        .join(copy("north_"))
        .unwrap()
        .join(copy("south_"));
    all.unwrap().session()
}

#[test]
fn a_copy_sees_only_its_own_facts_and_counts() {
    let session = three_shops();
    for prefix in ["", "north_", "south_"] {
        let call = |name| code(&session, &format!("{prefix}{name}"), json!({}));
        assert_eq!(call("sell"), "closed");
        assert_eq!(call("open"), "ok");
        assert_eq!(call("sell"), "ok");
        assert_eq!(call("sell"), "limit_reached");
    }
}
