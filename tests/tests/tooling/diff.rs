//! Comparing two catalogs: which changes break a caller, and how each is worded.

use serde_json::{Value, json};
use tool_runtime::tooling::diff;

use crate::tooling::catalog_of;

/// The changes when this key of one tool goes from `old` to `new`, without the tool's name.
fn changes(key: &str, old: Value, new: Value) -> Vec<String> {
    let catalog = |value: Value| catalog_of(json!([{"name": "t", key: value}]));
    diff(&catalog(old), &catalog(new))
        .iter()
        .map(|change| change.to_string().replace(" t ", " ").replace(" t:", ""))
        .collect()
}

/// The schema stands two levels down, at `a[].b`.
fn nested(old: Value, new: Value) -> Vec<String> {
    let around = |b: Value| {
        let item = json!({"type": "object", "properties": {"b": b}});
        json!({"properties": {"a": {"type": "array", "items": item}}})
    };
    changes("inputSchema", around(old), around(new))
}

#[test]
fn narrowing_breaks_and_widening_does_not_at_any_depth() {
    let variant = |tag: &str| {
        json!({
            "type": "object",
            "properties": {"kind": {"const": tag}},
            "required": ["kind"]
        })
    };
    for (wide, narrow, message) in [
        (
            json!({"type": "number"}),
            json!({"type": "integer"}),
            "the type went from number to integer",
        ),
        (
            json!({"type": ["string", "null"]}),
            json!({"type": "string"}),
            "it no longer takes the type null",
        ),
        (
            json!({"type": "string", "enum": ["x", "y"]}),
            json!({"type": "string", "enum": ["x"]}),
            "it no longer takes \"y\"",
        ),
        (
            json!({"type": "integer", "maximum": 9}),
            json!({"type": "integer", "maximum": 5}),
            "it must now be at most 5",
        ),
        (
            json!({"type": "string"}),
            json!({"type": "string", "pattern": "^a"}),
            "it must now match the pattern ^a",
        ),
        (
            json!({"type": "array"}),
            json!({"type": "array", "uniqueItems": true}),
            "its items must now be unique",
        ),
        (
            json!({"type": "object"}),
            json!({"type": "object", "additionalProperties": false}),
            "it now refuses unknown keys",
        ),
        (
            json!({"oneOf": [variant("x"), variant("y")]}),
            json!({"oneOf": [variant("x")]}),
            "it no longer takes an object with kind: \"y\"",
        ),
    ] {
        assert_eq!(
            nested(wide.clone(), narrow.clone()),
            [format!("breaking: a[].b: {message}")]
        );
        let back = nested(narrow, wide);
        assert_eq!(back.len(), 1, "{back:?}");
        assert!(back[0].starts_with("compatible: a[].b"), "{back:?}");
    }
}

#[test]
fn each_change_to_a_parameter_or_a_tool_has_its_severity() {
    let old = json!({
        "properties": {"gone": {}, "kept": {"description": "Old."}, "freed": {}},
        "required": ["freed"]
    });
    let new = json!({
        "properties": {"kept": {"description": "New."}, "freed": {}, "extra": {}, "needed": {}},
        "required": ["kept", "needed"]
    });
    assert_eq!(
        changes("inputSchema", old, new),
        [
            "breaking: gone: the parameter was removed",
            "breaking: kept: it is now required",
            "breaking: needed: a required parameter was added",
            "compatible: extra: an optional parameter was added",
            "compatible: freed: it is now optional",
            "wording: kept: the description changed",
        ]
    );
    let found = diff(
        &catalog_of(json!([{"name": "a"}])),
        &catalog_of(json!([{"name": "b"}])),
    );
    assert_eq!(
        json!(found),
        json!([
            {"tool": "a", "path": "", "severity": "breaking", "message": "the tool was removed"},
            {"tool": "b", "path": "", "severity": "compatible", "message": "the tool was added"}
        ])
    );
}

#[test]
fn a_recursive_schema_is_compared_to_its_end() {
    let tree = |max: u8| {
        json!({
            "type": "object",
            "properties": {"n": {"type": "integer", "maximum": max}, "next": {"$ref": "#"}}
        })
    };
    assert_eq!(changes("inputSchema", tree(9), tree(9)), [""; 0]);
    assert_eq!(
        changes("inputSchema", tree(9), tree(5))[0],
        "breaking: n: it must now be at most 5"
    );
}

#[test]
fn a_new_guard_or_a_lost_output_field_breaks() {
    let guards = |guards: Value| json!({"tool-runtime/guards": guards});
    for (loose, strict) in [
        (json!({}), json!({"requires": [{"tool": "x"}]})),
        (
            json!({"requires": [{"tool": "x"}]}),
            json!({"requires": [{"tool": "x", "once": true}]}),
        ),
        (
            json!({}),
            json!({"rules": [{"name": "even", "parameters": ["n"]}]}),
        ),
        (
            json!({"approval": {"unless": {"name": "small", "parameters": []}}}),
            json!({"approval": {}}),
        ),
        (json!({"max_calls": 5}), json!({"max_calls": 4})),
    ] {
        let tightened = changes("_meta", guards(loose.clone()), guards(strict.clone()));
        assert!(tightened[0].starts_with("breaking"));
        let loosened = changes("_meta", guards(strict), guards(loose));
        assert!(loosened[0].starts_with("compatible"));
    }
    let result = |field: &str| {
        let row = json!({"type": "object", "properties": {field: {"type": "string"}}});
        json!({"type": "object", "properties": {"rows": {"type": "array", "items": row}}})
    };
    assert_eq!(
        changes("outputSchema", result("a"), result("b")),
        [
            "breaking: rows[].a: the result no longer has this field",
            "compatible: rows[].b: the result has this new field"
        ]
    );
}

#[test]
fn schemas_that_are_too_intricate_to_compare_break_only_if_they_differ() {
    let catalog = |most: usize| {
        let branch = |n: usize| {
            json!({
                "items": {"items": {"$ref": "#/$defs/it"}},
                "minItems": n,
                "maxItems": most
            })
        };
        let it = json!({"anyOf": (0..3000).map(branch).collect::<Vec<_>>()});
        let parameters =
            json!({"properties": {"p": {"items": {"$ref": "#/$defs/it"}}}, "$defs": {"it": it}});
        catalog_of(json!([{"name": "t", "parameters": parameters}]))
    };
    assert_eq!(diff(&catalog(5000), &catalog(5000)), []);
    let changes: Vec<String> = diff(&catalog(5000), &catalog(6000))
        .iter()
        .map(ToString::to_string)
        .collect();
    assert_eq!(
        changes,
        ["breaking: t: the schemas differ, and are too intricate to compare"]
    );
}

#[test]
fn a_breaking_change_is_not_hidden_by_a_compatible_one_in_the_same_words() {
    let catalog = |barred: u8| {
        let n = json!({"anyOf": [{"type": "string"}, {"not": {"const": barred}}]});
        catalog_of(json!([{"name": "t", "parameters": {"properties": {"n": n}}}]))
    };
    assert_eq!(
        diff(&catalog(1), &catalog(0))[0].to_string(),
        "breaking: t n: its `not` changed"
    );
}

#[test]
fn whatever_loosens_a_schema_under_not_is_breaking() {
    let catalog = |barred: &Value| {
        catalog_of(json!([{"name": "t", "parameters": {"properties": {"n": {"not": barred}}}}]))
    };
    for (old, new) in [
        (json!({"oneOf": [{}, {}]}), json!({})),
        (
            json!({"enum": [1, 2], "maximum": 1}),
            json!({"enum": [1, 2]}),
        ),
    ] {
        assert_eq!(
            diff(&catalog(&old), &catalog(&new))[0].to_string(),
            "breaking: t n: its `not` changed"
        );
    }
}
