//! What could not be judged is never reported as fine, and what is no function is known as such.

use serde_json::{Value, json};
use tool_runtime::Catalog;
use tool_runtime::tooling::{Checker, Lint, Severity, diff, load};

fn read(file: Value) -> Catalog {
    load(&file.to_string()).unwrap().catalog
}

fn unreadable(reference: &str) -> Value {
    json!({"name": "a", "inputSchema": {"properties": {"p": {"$ref": reference}}}})
}

fn changes(old: Value, new: Value) -> Vec<String> {
    diff(&read(old), &read(new))
        .iter()
        .map(ToString::to_string)
        .collect()
}

#[test]
fn a_tool_that_cannot_be_read_breaks_a_diff_unless_it_is_the_same() {
    let (one, other) = (
        json!([unreadable("one.json")]),
        json!([unreadable("other.json")]),
    );
    let readable = json!([{"name": "a"}]);
    assert_eq!(changes(one.clone(), one.clone()), [""; 0]);
    assert_eq!(
        changes(one.clone(), json!([])),
        ["breaking: a: the tool was removed"]
    );
    let paged = json!({"tools": [], "nextCursor": "2"});
    for (old, new) in [
        (&one, &other),
        (&one, &readable),
        (&readable, &one),
        (&json!([]), &one),
        (&paged, &paged),
    ] {
        let found = changes(old.clone(), new.clone());
        assert_eq!(found.len(), 1, "{found:?}");
        assert!(found[0].starts_with("breaking"), "{found:?}");
        assert!(found[0].contains("could not be compared"), "{found:?}");
    }
}

#[test]
fn a_tool_that_cannot_be_read_is_a_finding_and_its_calls_are_not_judged() {
    let registry_entry = json!({"name": "a", "arguments": [{"name": "p", "type": "string"}]});
    for tool in [unreadable("one.json"), registry_entry] {
        let catalog = read(json!([tool]));
        let findings = Lint::new().run(&catalog);
        assert_eq!(
            (findings[0].rule, findings[0].tool.as_str()),
            ("unreadable", "a")
        );

        let mut checker = Checker::new(&catalog);
        assert_eq!(
            checker.check(r#"{"name": "a"}"#).unwrap().code(),
            "not_judged"
        );
        assert_eq!(
            checker.check(r#"{"name": "b"}"#).unwrap().code(),
            "unknown_tool"
        );
        assert_eq!(checker.not_judged().count(), 1);
    }
}

#[test]
fn a_providers_own_tool_is_no_function() {
    for entry in [
        json!({"type": "web_search_20250305", "name": "web_search"}),
        json!({"type": "custom", "name": "patch", "format": {"type": "text"}}),
        json!({"type": "custom", "custom": {"name": "patch"}}),
        json!({"type": "file_search", "vector_store_ids": []}),
        json!({"googleSearch": {}}),
    ] {
        let loaded = load(&json!([entry]).to_string()).unwrap();
        assert_eq!(loaded.catalog.tools().len(), 0);
        assert!(
            loaded.skipped[0].to_string().contains("a provider's"),
            "{entry}"
        );
        assert_eq!(Lint::new().run(&loaded.catalog), []);
        assert_eq!(
            diff(&read(json!([])), &loaded.catalog)[0].severity,
            Severity::Compatible
        );
        assert_eq!(
            diff(&loaded.catalog, &read(json!([])))[0].severity,
            Severity::Breaking
        );
    }
    let function = json!([{"type": "custom", "name": "a", "input_schema": {"type": "object"}}]);
    assert_eq!(read(function).tools().len(), 1);
}

#[test]
fn one_name_in_two_namespaces_is_two_tools() {
    let namespace = |name: &str, own: &str| {
        let tools = [
            json!({"type": "function", "name": "get"}),
            json!({"type": "function", "name": own}),
        ];
        json!({"type": "namespace", "name": name, "tools": tools})
    };
    let catalog = read(json!([
        namespace("crm", "call"),
        namespace("billing", "pay")
    ]));
    let names: Vec<&str> = catalog.tools().map(|tool| tool.name()).collect();
    assert_eq!(names, ["crm__get", "call", "billing__get", "pay"]);
}

#[test]
fn an_mcp_tool_is_destructive_unless_it_says_otherwise() {
    let with = |hints: Value| json!([{"name": "a", "inputSchema": {}, "annotations": hints}]);
    let is_destructive = |file| read(file).tool("a").unwrap().is_destructive();
    assert!(is_destructive(with(json!({"readOnlyHint": false}))));
    assert!(is_destructive(json!([{"name": "a", "inputSchema": {}}])));
    assert!(!is_destructive(with(json!({"readOnlyHint": true}))));
    assert_eq!(
        changes(with(json!({"destructiveHint": false})), with(json!({}))),
        ["breaking: a: it is now marked destructive"]
    );
}

#[test]
fn a_change_to_a_delegated_keyword_breaks() {
    let needing = |key: &str, words: &str| {
        let then = json!({"required": [key], "description": words});
        json!([{"name": "a", "inputSchema": {"if": {"required": ["b"]}, "then": then}}])
    };
    assert_eq!(changes(needing("c", "Old."), needing("c", "New.")), [""; 0]);
    assert_eq!(
        changes(needing("c", ""), needing("d", "")),
        ["breaking: a: its `then` changed"]
    );
}

#[test]
fn a_tuple_is_the_same_with_the_items_that_its_export_gains() {
    let catalog = tool_tests::echo!(pair: (f64, String));
    let exported = read(tool_runtime::provider::to_mcp(&catalog));
    assert_eq!(diff(&exported, &catalog), []);
    assert_eq!(
        diff(
            &read(serde_json::from_str(&tool_runtime::tooling::snapshot(&catalog)).unwrap()),
            &catalog
        ),
        []
    );
}

#[test]
fn a_file_that_is_not_json_is_told_what_stands_in_the_way() {
    let error = load("```json\n[]\n```").unwrap_err().to_string();
    assert!(error.ends_with(r#"where it has "```json""#), "{error}");
}
