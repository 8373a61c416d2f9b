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
                "`act` has no parameter `x`",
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

fn with_a_pin(schema: serde_json::Value) -> DynamicTool {
    DynamicTool::new("pay", "Pays.", schema, |_, _| async { Ok("Paid.".into()) })
}

#[test]
fn a_sensitive_parameter_stays_secret_however_its_schema_is_written() {
    let pin = json!({"type": "string", "maxLength": 4});
    let schemas = [
        json!({"type": "object", "properties": {"pin": pin}}),
        json!({"type": "object", "properties": {"pin": {"if": true, "then": pin}}}),
        json!({
            "$schema": "http://json-schema.org/draft-07/schema#",
            "type": "object",
            "properties": {"pin": {"$ref": "#/definitions/pin"}},
            "definitions": {"pin": pin},
        }),
    ];
    for schema in schemas {
        let catalog = Catalog::new().with_tool(with_a_pin(schema).sensitive("pin"));
        let refused = tool_tests::call(&catalog.unwrap(), r#"{"pin": "98765"}"#);
        assert_eq!(refused.code(), "invalid_arguments");
        assert!(
            !refused.to_text().contains("98765"),
            "{}",
            refused.to_text()
        );
    }

    let misspelt =
        with_a_pin(json!({"type": "object", "properties": {"pin": pin}})).sensitive("pni");
    let error = Catalog::<()>::new().with_tool(misspelt).unwrap_err();
    assert!(
        error.to_string().contains("no parameter \"pni\""),
        "{error}"
    );
}

#[test]
fn a_result_that_breaks_the_output_schema_is_not_sent() {
    let tool = with_a_pin(json!({"type": "object"})).with_output_schema(json!({"type": "integer"}));
    let catalog = Catalog::new().with_tool(tool).unwrap();
    assert_eq!(tool_tests::call(&catalog, "{}").code(), "invalid_output");
}

#[test]
fn a_rule_on_the_call_sees_an_absent_argument_and_a_rule_on_that_argument_does_not_run() {
    use tool_runtime::ToolError;
    use tool_runtime::guard::Rule;

    let tell =
        |seen: serde_json::Value, _| async move { Err(ToolError::new("seen", seen.to_string())) };
    let schema = json!({"type": "object", "properties": {"a": {}, "b": {"default": 2}, "c": {}}});
    let tool = with_a_pin(schema)
        .rule(Rule::new("both", "They agree.", ["a", "b"], tell))
        .rule(Rule::on_argument("one", "It is fine.", "a", tell));
    let catalog = Catalog::new().with_tool(tool).unwrap();
    let seen = |arguments| {
        tool_tests::call(&catalog, arguments)
            .error()
            .unwrap()
            .message()
            .to_owned()
    };
    assert_eq!(seen(r#"{"c": 3}"#), r#"{"b":2}"#);
    assert_eq!(seen(r#"{"a": 1}"#), "1");
}

#[test]
fn of_two_guards_of_one_kind_the_stricter_stays() {
    let always =
        tool_runtime::guard::Rule::new("always", "It holds.", ["pin"], |_, _| async { Ok(()) });
    let tool = with_a_pin(json!({"type": "object", "properties": {"pin": {}}}));
    let tool = tool
        .approval()
        .approval_unless(always)
        .max_calls(3)
        .max_calls(100);
    let catalog = Catalog::new().with_tool(tool).unwrap();
    assert_eq!(tool_tests::call(&catalog, "{}").code(), "approval_required");
    let first = catalog.tool("pay").unwrap().guards().next().unwrap();
    assert_eq!(first.to_string(), "max_calls = 3");
}
