//! Guards on history that cannot be enforced are refused when the catalog is built.

use serde_json::json;
use tool_runtime::guard::{CallPattern, Limit, NotAfter, Prerequisite};
use tool_runtime::{CatalogErrorKind, DynamicTool, catalog, tool};

use crate::guards::desk::{self, by_email, by_name, get_customer};

fn tool_named(name: &str) -> DynamicTool {
    let properties = json!({"id": {"type": "string"}, "cents": {"type": "integer"}});
    let schema = json!({"type": "object", "properties": properties});
    DynamicTool::new(name, "Acts.", schema, |_, _| async { Ok("".into()) })
}

#[track_caller]
fn reason(tools: impl IntoIterator<Item = DynamicTool>) -> String {
    let error = desk::catalog().with_tools(tools).unwrap_err();
    assert_eq!(error.kind(), CatalogErrorKind::InvalidGuard);
    error.to_string()
}

#[test]
fn a_wrong_path_is_refused_with_the_paths_that_exist() {
    /// Acts.
    #[tool(requires(get_customer(return.order = id)))]
    fn act(
        /** It. */
        id: &str,
    ) -> &str {
        id
    }
    assert_eq!(
        catalog![by_email, by_name, get_customer, act]
            .unwrap_err()
            .to_string(),
        "tool `act`: `get_customer` has no `return.order`; \
         its paths are `return.orders`, `return.cards`, `return.cards.*`, `return.cards.*.id`"
    );
}

#[test]
fn a_key_that_can_never_be_met_is_refused() {
    for (lookup, expected) in [
        (
            CallPattern::new("by_name").with_path("return.id", "id"),
            "its only path is `return`",
        ),
        (
            CallPattern::new("by_name").with_path("return", "cents"),
            "have different types",
        ),
        (
            CallPattern::new("by_name").with_path("return", "id.x"),
            "has no `id.x`",
        ),
        (
            CallPattern::new("by_name").with_path("name", "return"),
            "goes on the left",
        ),
        (
            CallPattern::new("get_order").with_literal("return.status", "lost"),
            "can never be \"lost\"",
        ),
        (CallPattern::new("nobody"), "not in the catalog"),
    ] {
        let reason = reason([tool_named("act").requires(Prerequisite::matching(lookup))]);
        assert!(reason.contains(expected), "{reason}");
    }
}

#[test]
fn a_restriction_that_cannot_hold_is_refused() {
    let by_result = NotAfter::new(CallPattern::new("by_name").with_path("return", "id"));
    for (tool, expected) in [
        (
            tool_named("act").not_after(by_result),
            "takes no `return` key",
        ),
        (
            tool_named("act").not_after(NotAfter::new(CallPattern::new("nobody"))),
            "not in the catalog",
        ),
        (
            tool_named("act").limit(Limit::sum("cents", 5)),
            "cannot be negative",
        ),
        (
            tool_named("act").limit(Limit::calls(1).per("who")),
            "its paths are `id`, `cents`",
        ),
        (
            tool_named("act").limit(Limit::calls(u64::MAX)),
            "may be at most",
        ),
        (
            tool_named("act").limit(Limit::calls(100).named("money")),
            "must have the same terms",
        ),
        (
            tool_named("act").question(|_, _| String::new()),
            "nothing asks this question",
        ),
    ] {
        let reason = reason([tool]);
        assert!(reason.contains(expected), "{reason}");
    }
}

#[test]
fn a_cycle_is_refused_unless_an_alternative_leads_out_of_it() {
    let after = |name: &str, lookup: Prerequisite| tool_named(name).requires(lookup);
    let closed = [
        after("a", Prerequisite::new("b")),
        after("b", Prerequisite::new("a")),
    ];
    assert!(reason(closed).contains("cycle"));
    let way_out = Prerequisite::new("b").or(CallPattern::new("by_name"));
    let open = [after("a", way_out), after("b", Prerequisite::new("a"))];
    assert!(desk::catalog().with_tools(open).is_ok());
}

#[test]
fn a_call_in_another_role_still_forbids() {
    /// Closes.
    #[tool]
    fn close() {}
    /// Edits.
    #[tool(not_after(close))]
    fn edit() {}
    let dispatcher = catalog![editor: [edit], closer: [close]].unwrap().bind(());
    let in_role = |role: &str| dispatcher.role(role).unwrap().conversation("c");
    assert!(in_role("editor").call_blocking("edit", "").is_ok());
    assert!(in_role("closer").call_blocking("close", "").is_ok());
    assert!(!in_role("editor").call_blocking("edit", "").is_ok());
}
