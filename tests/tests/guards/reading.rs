//! A tool's guards can be read back.

use std::time::Duration;

use tool_runtime::guard::Guard;
use tool_runtime::provider::to_mcp;
use tool_runtime::{Tool, tooling};

use crate::guards::shop::catalog;

/// Checks the first and the last of the tool's three guards, and gives the second.
#[track_caller]
fn count_among_the_guards_of_credit(tool: &Tool) -> &Guard {
    let guards: Vec<&Guard> = tool.guards().collect();
    let [Guard::Requires(lookup), count, Guard::Approval(approval)] = guards[..] else {
        panic!("other guards: {guards:?}");
    };
    assert!(lookup.tools().eq(["get_order"]));
    assert!(!lookup.is_once());
    assert_eq!(lookup.max_age(), Some(Duration::from_secs(600)));
    let waiver = approval.unless().unwrap();
    assert_eq!(waiver.name(), "small");
    assert!(waiver.parameters().eq(["amount"]));
    count
}

#[test]
fn a_tool_lists_its_guards_in_the_order_that_they_act() {
    let shop = catalog();
    let count = count_among_the_guards_of_credit(shop.tool("credit").unwrap());
    assert!(matches!(count, Guard::MaxCalls(max) if max.calls() == 2));
    assert_eq!(catalog().tool("get_order").unwrap().guards().len(), 0);
}

#[test]
fn a_tool_from_a_file_lists_the_guards_that_the_file_states() {
    let loaded = tooling::load(&to_mcp(&catalog()).to_string()).unwrap();
    let count = count_among_the_guards_of_credit(loaded.catalog.tool("credit").unwrap());
    assert_eq!(count.to_string(), "limit(calls = 2)");
}
