//! Roles: each one sees and calls only its own part of a catalog.

use tool_runtime::{Catalog, catalog, tool};

use crate::guards::shop::{A, Ran, get_order, ping, refund};

fn names<S>(catalog: &Catalog<S>) -> Vec<&str> {
    catalog.tools().map(|tool| tool.name()).collect()
}

on_both!(
    async fn a_tool_outside_the_role_does_not_seem_to_exist() {
        let catalog =
            catalog![state: Ran; reader: [get_order, ping], clerk: [get_order, refund]].unwrap();
        assert_eq!(names(&catalog), ["get_order", "ping", "refund"]);
        assert_eq!(
            names(&catalog.role("reader").unwrap()),
            ["get_order", "ping"]
        );
        assert_eq!(
            catalog.role("boss").unwrap_err().to_string(),
            r#"there is no role "boss"; the roles are reader, clerk"#
        );

        let dispatcher = catalog.bind(Ran::default());
        let reader = dispatcher.role("reader").unwrap().conversation("c");
        let outcome = reader.call("functions.refund", A).await;
        assert_eq!(outcome.code(), "unknown_tool");
        assert_eq!(
            reader.call("refun", A).await.error().unwrap().message(),
            r#"There is no tool called "refun". Use one of: get_order, ping."#
        );
        assert!(reader.call("get_order", A).await.is_ok());
        let clerk = dispatcher.role("clerk").unwrap().conversation("c");
        let outcome = clerk.call("refund", A).await;
        assert!(outcome.is_ok(), "one conversation spans roles");
    }

    async fn catalogs_merge_unless_a_name_is_taken() {
        /// Another.
        #[tool(name = "ping")]
        fn other() {}
        let first = catalog![state: Ran; clerk: [get_order, ping]].unwrap();
        let second = catalog![state: Ran; clerk: [get_order, refund]].unwrap();
        let merged = first.clone().merge(second).unwrap();
        assert_eq!(
            names(&merged.role("clerk").unwrap()),
            ["get_order", "ping", "refund"]
        );
        let session = merged.bind(Ran::default()).session();
        assert!(session.call("get_order", A).await.is_ok());
        assert!(session.call("refund", A).await.is_ok());

        let clashing = catalog![state: Ran; other].unwrap();
        let error = first.merge(clashing).unwrap_err();
        assert!(error.to_string().contains("the same name"));
    }
);

#[test]
fn a_tool_in_no_role_may_require_a_tool_that_is_in_one() {
    /// Looks.
    #[tool_runtime::tool(read_only)]
    fn look() {}

    /// Acts.
    #[tool_runtime::tool(requires(look))]
    fn act() {}

    let catalog = tool_runtime::catalog![reader: [look], act].unwrap();
    let session = catalog.bind(()).session();
    assert_eq!(
        session.call_blocking("act", "{}").code(),
        "precondition_failed"
    );
    assert_eq!(session.call_blocking("look", "{}").code(), "ok");
    assert_eq!(session.call_blocking("act", "{}").code(), "ok");
}
