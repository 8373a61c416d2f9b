//! Filtering a catalog, prefixing its names, and joining dispatchers.

use serde_json::json;
use tool_runtime::tooling::{diff, load, snapshot};
use tool_runtime::{
    Catalog, CatalogErrorKind, CheckedCall, Next, Store, Tool, ToolError, catalog, rule, tool,
};
use tool_tests::Buffer;

use crate::existing::call;

type Name = &'static str;

/// Gets an order.
#[tool(read_only)]
fn get_order(#[state] shop: &Name, #[doc = "The order."] id: &str) -> String {
    format!("{shop} {id}")
}

/// The shop is open, as get_order shows.
#[rule]
fn is_open(#[state] shop: &Name) -> Result<(), ToolError> {
    match *shop {
        "closed" => Err(ToolError::new("closed", "Come back later.")),
        _ => Ok(()),
    }
}

/// Makes a refund.
#[tool(requires(get_order(id), once), rule(is_open()))]
fn refund(#[doc = "The order."] id: &str) -> &str {
    id
}

/// Cancels an order, with no refund. After delivery, use [`refund`].
#[tool(not_after(refund(id), message = "Ask get_order about it."))]
fn cancel(#[doc = "The order."] id: &str) -> &str {
    id
}

fn shop() -> Catalog<Name> {
    catalog![state: Name; clerk: [get_order, refund, cancel], reader: [get_order]].unwrap()
}

fn names<'a>(tools: impl Iterator<Item = &'a Tool>) -> Vec<&'a str> {
    tools.map(Tool::name).collect()
}

#[test]
fn a_filtered_catalog_has_only_the_kept_tools_in_each_role() {
    let readers = shop().filter(Tool::is_read_only).unwrap();
    assert_eq!(names(readers.role("clerk").unwrap().tools()), ["get_order"]);
    let session = readers.bind("north").session();
    assert_eq!(
        call(&session, "refund", json!({"id": "A"})).code(),
        "unknown_tool"
    );
}

#[test]
fn a_filter_cannot_take_a_prerequisite_away() {
    let error = shop()
        .filter(|tool| tool.name() != "get_order")
        .unwrap_err();
    assert_eq!(error.kind(), CatalogErrorKind::InvalidGuard);
}

#[test]
fn a_kept_tool_still_records_what_the_dropped_ones_guard_on() {
    let store = Store::memory();
    let without = |name: &str| {
        let part = shop().filter(|tool| tool.name() != name).unwrap();
        let part = part.merge(Catalog::new()).unwrap();
        part.bind("north")
            .with_store(store.clone())
            .conversation("c")
    };
    let id = json!({"id": "A"});
    assert!(call(&without("cancel"), "get_order", id.clone()).is_ok());
    assert!(call(&without("cancel"), "refund", id.clone()).is_ok());
    assert_eq!(
        call(&without("refund"), "cancel", id).code(),
        "precondition_failed"
    );
}

#[test]
fn descriptions_follow_a_prefix_and_ordinary_words_do_not() {
    let catalog = shop().with_prefix("eu_").unwrap();
    let cancel = catalog.tool("eu_cancel").unwrap().description();
    assert!(cancel.starts_with("Cancels an order, with no refund. After delivery, use eu_refund."));
    assert_eq!(cancel.matches("eu_refund").count(), 2, "{cancel}");
    let refund = catalog.tool("eu_refund").unwrap().description();
    assert_eq!(refund.matches("get_order").count(), 2, "{refund}");
    assert_eq!(refund.matches("eu_get_order").count(), 2, "{refund}");
    assert_eq!(
        names(catalog.role("reader").unwrap().tools()),
        ["eu_get_order"]
    );
}

#[test]
fn guards_and_refusals_follow_a_prefix() {
    let session = shop().with_prefix("eu_").unwrap().bind("north").session();
    let call = |name| call(&session, name, json!({"id": "A"}));
    assert!(
        call("eu_refund")
            .to_text()
            .contains("Call eu_get_order with")
    );
    assert!(call("eu_get_order").is_ok());
    assert!(call("eu_refund").is_ok());
    assert_eq!(
        call("eu_cancel").error().unwrap().message(),
        "Ask eu_get_order about it."
    );
}

#[test]
fn a_prefixed_catalog_survives_a_snapshot() {
    let catalog = shop().with_prefix("eu_").unwrap();
    let loaded = load(&snapshot(&catalog)).unwrap().catalog;
    assert!(diff(&loaded, &catalog).is_empty());
}

#[test]
fn a_prefix_must_leave_valid_names() {
    for prefix in ["eu.", "1", &"x".repeat(60)] {
        let error = shop().with_prefix(prefix).unwrap_err();
        assert_eq!(error.kind(), CatalogErrorKind::InvalidTool);
    }
}

#[test]
fn joined_tools_keep_their_own_state_and_history() {
    let eu = shop().with_prefix("eu_").unwrap().bind("closed");
    let us = shop().with_prefix("us_").unwrap().bind("south");
    let both = eu.join(us).unwrap();
    assert_eq!(
        names(both.role("reader").unwrap().tools()),
        ["eu_get_order", "us_get_order"]
    );
    let session = both.role("clerk").unwrap().session();
    let call = |name| call(&session, name, json!({"id": "A"}));
    assert_eq!(call("eu_get_order").to_text(), "closed A");
    assert_eq!(call("us_refund").code(), "precondition_failed");
    assert_eq!(call("us_get_order").to_text(), "south A");
    assert_eq!(call("us_refund").code(), "ok");
    assert_eq!(call("eu_refund").code(), "closed");
}

/// Tells the count.
#[tool]
fn count(#[state] count: &u32) -> u32 {
    *count
}

#[test]
fn joined_tools_keep_their_layers_and_defaults_and_share_later_ones() {
    let marking = |mark: &'static str| {
        move |_: CheckedCall, next: Next| async move {
            Ok(format!("{}{mark}", next.run().await?.to_text()).into())
        }
    };
    let counter = catalog![state: u32; count].unwrap().bind(7);
    let counter = counter.with_max_calls(1).with_layer(marking("!"));
    let both = shop().bind("north").join(counter).unwrap();
    let session = both.with_layer(marking("?")).session();
    assert_eq!(call(&session, "count", json!({})).to_text(), "7!?");
    assert_eq!(call(&session, "count", json!({})).code(), "limit_reached");
    for _ in 0..2 {
        assert_eq!(
            call(&session, "get_order", json!({"id": "A"})).to_text(),
            "north A?"
        );
    }
}

#[test]
fn a_join_refuses_a_name_twice_and_a_setting_that_would_be_lost() {
    let store = Store::memory();
    let first = || shop().bind("north").with_store(store.clone());
    let second = || catalog![state: u32; count].unwrap().bind(7);
    let twice = first().join(shop().bind("south")).unwrap_err();
    assert_eq!(twice.kind(), CatalogErrorKind::DuplicateName);
    assert!(first().join(second().with_store(store.clone())).is_ok());
    for other in [
        second().with_store(Store::memory()),
        second().with_audit(Buffer::default()),
        second().with_repair(false),
        second().for_caller("ana"),
    ] {
        assert_eq!(
            first().join(other).unwrap_err().kind(),
            CatalogErrorKind::Unsupported
        );
    }
}

#[test]
fn a_prefix_is_refused_where_it_would_part_a_guard_from_the_tool_that_it_watches() {
    for dropped in ["cancel", "refund"] {
        let part = shop().filter(|tool| tool.name() != dropped).unwrap();
        assert_eq!(
            part.with_prefix("eu_").unwrap_err().kind(),
            CatalogErrorKind::InvalidGuard
        );
    }
}

#[test]
fn a_guard_watches_the_tool_of_that_name_which_a_join_brings() {
    /// Refunds elsewhere.
    #[tool(name = "refund")]
    fn other_refund(#[doc = "The order."] id: &str) -> &str {
        id
    }
    let part = shop().filter(|tool| tool.name() == "cancel").unwrap();
    let both = part
        .bind("north")
        .join(catalog![other_refund].unwrap().bind(()));
    let session = both.unwrap().session();
    assert!(call(&session, "refund", json!({"id": "A"})).is_ok());
    assert_eq!(
        call(&session, "cancel", json!({"id": "A"})).code(),
        "precondition_failed"
    );
}
