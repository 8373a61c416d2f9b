//! Prerequisites on tools that are added at run time.

use std::time::Duration;

use serde_json::json;
use tool_runtime::{Catalog, DynamicTool, Prerequisite};
use tool_tests::Clock;

fn taking(name: &str, kind: &str) -> DynamicTool {
    let schema = json!({"type": "object", "properties": {"id": {"type": kind}}});
    DynamicTool::new(name, "A tool.", schema, |_, _| async { Ok("".into()) })
}

fn guarded(prerequisite: Prerequisite) -> Result<Catalog, String> {
    let tools = [
        taking("look", "integer"),
        taking("name", "string"),
        taking("act", "integer").requires(prerequisite),
    ];
    Catalog::new()
        .with_tools(tools)
        .map_err(|error| error.to_string())
}

on_both!(
    async fn each_option_of_a_prerequisite_is_enforced() {
        let prerequisite = Prerequisite::new("look")
            .once()
            .within(Duration::from_secs(60))
            .with_error("unseen")
            .with_message("Look.");
        let catalog = guarded(prerequisite).unwrap();
        let clock = Clock::default();
        let session = catalog.bind(()).with_clock(clock.reader()).session();
        assert!(session.call("look", "{}").await.is_ok());
        assert!(session.call("act", "{}").await.is_ok());
        let outcome = session.call("act", "{}").await;
        assert_eq!(outcome.error().unwrap().to_string(), "unseen: Look.");
        assert!(session.call("look", "{}").await.is_ok());
        clock.advance(61);
        assert_eq!(session.call("act", "{}").await.code(), "unseen");
    }

    async fn a_key_that_is_left_out_asks_for_a_lookup_without_it() {
        let catalog = guarded(Prerequisite::new("look").with_key("id", "id")).unwrap();
        let session = catalog.bind(()).session();
        let outcome = session.call("act", "{}").await;
        assert!(outcome.to_text().contains("Call look with no id first"));
    }

    async fn a_key_must_be_on_both_tools_with_one_type() {
        for (prerequisite, reason) in [
            (
                Prerequisite::new("look").with_key("id", "x"),
                "it has no parameter `x`",
            ),
            (
                Prerequisite::new("name").with_key("id", "id"),
                "have different types",
            ),
        ] {
            assert!(guarded(prerequisite).unwrap_err().contains(reason));
        }
    }
);
