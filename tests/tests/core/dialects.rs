//! Other people's schemas, with the meaning of their own dialects.

use serde_json::{Value, json};
use tool_runtime::provider::{Api, Provider};
use tool_runtime::{Catalog, DynamicTool, Schema, SchemaErrorKind};
use tool_tests::{call, echo, problems, schema};

use crate::core::edges::taking;

const DRAFT_4: &str = "http://json-schema.org/draft-04/schema#";
const DRAFT_7: &str = "http://json-schema.org/draft-07/schema#";
const DRAFT_2019: &str = "https://json-schema.org/draft/2019-09/schema";

/// What is published must mean the same.
#[track_caller]
fn judges(source: Value, accepted: Value, refused: Value) {
    let parsed = Schema::parse(&source).unwrap();
    for schema in [Schema::parse(&parsed.to_json()).unwrap(), parsed] {
        for value in accepted.as_array().unwrap() {
            assert_eq!(schema.problems(value), [], "{value}");
        }
        for value in refused.as_array().unwrap() {
            assert_ne!(schema.problems(value), [], "{value}");
        }
    }
}

fn with_root(schema: Value) -> Catalog {
    let tool = DynamicTool::new("files.read", "A tool.", schema, |_, _| async {
        Ok("".into())
    });
    Catalog::new().with_tool(tool).unwrap()
}

#[test]
fn the_older_drafts_keep_their_meaning() {
    judges(
        json!({"$schema": DRAFT_4, "minimum": 1, "exclusiveMinimum": true, "maximum": 3, "exclusiveMaximum": false}),
        json!([2, 3]),
        json!([1, 4]),
    );
    judges(
        json!({"$schema": DRAFT_7, "items": [{"type": "string"}], "additionalItems": false}),
        json!([["a"], []]),
        json!([[1], ["a", "b"]]),
    );
    judges(
        json!({"$schema": DRAFT_7, "dependencies": {"a": ["b"], "c": {"required": ["d"]}}}),
        json!([{"a": 1, "b": 1}, {"b": 1}]),
        json!([{"a": 1}, {"c": 1}]),
    );
    let beside_a_reference = |dialect| json!({"$schema": dialect, "properties": {"n": {"$ref": "#/definitions/n", "maximum": 5}}, "definitions": {"n": {"type": "integer"}}});
    judges(
        beside_a_reference(DRAFT_7),
        json!([{"n": 9}]),
        json!([{"n": "a"}]),
    );
    judges(
        beside_a_reference(DRAFT_2019),
        json!([{"n": 5}]),
        json!([{"n": 9}]),
    );
    judges(
        json!({"$schema": DRAFT_2019, "$recursiveAnchor": true, "type": "array", "items": {"$recursiveRef": "#"}}),
        json!([[[[]]]]),
        json!([[[1]]]),
    );
}

#[test]
fn without_a_dialect_each_keyword_is_read_by_its_shape() {
    let mixed = json!({"properties": {
        "old": {"minimum": 0, "exclusiveMinimum": true},
        "new": {"exclusiveMinimum": 0},
        "pair": {"items": [{"type": "string"}]},
        "pet": {"allOf": [{"type": "object"}], "nullable": true, "discriminator": {"propertyName": "kind"}, "example": {}},
    }});
    judges(
        mixed,
        json!([{"old": 1, "new": 1, "pair": ["a", 1], "pet": null}]),
        json!([{"old": 0}, {"new": 0}, {"pair": [1]}, {"pet": 1}]),
    );
}

#[test]
fn geminis_spellings_are_read() {
    judges(
        json!({"type": "ARRAY", "minItems": "1", "max_items": 2, "items": {"type": "STRING", "format": "enum", "enum": ["a"], "nullable": true}}),
        json!([["a", null]]),
        json!([[], ["b"], ["a", "a", "a"]]),
    );
    judges(
        json!({"type": "INTEGER", "format": "enum", "enum": ["101"]}),
        json!([101]),
        json!([102]),
    );
}

#[test]
fn an_unknown_format_is_shown_and_not_enforced() {
    for format in ["json", "file-path", "byte", "uuid4"] {
        let catalog = taking(json!({"type": "string", "format": format}));
        assert_eq!(schema(&catalog)["properties"]["p"]["format"], format);
        assert!(call(&catalog, r#"{"p": "{"}"#).is_ok());
    }
}

#[test]
fn patterns_may_look_around() {
    judges(
        json!({"pattern": r"^(?=.*\d)(?!0).{4,}$"}),
        json!(["abc1"]),
        json!(["abcd", "0abc", "abc١"]),
    );
    judges(
        json!({"patternProperties": {"^(?!x-)": {"type": "integer"}}, "additionalProperties": false}),
        json!([{"a": 1}]),
        json!([{"a": "b"}, {"x-a": 1}]),
    );
}

#[test]
fn a_class_that_rust_reads_differently_has_the_meaning_of_json_schema() {
    judges(
        json!({"pattern": "^[^--/]+$"}),
        json!(["a,"]),
        json!(["-", ".", "/"]),
    );
    judges(
        json!({"pattern": "^[a&&b]+$"}),
        json!(["a&b"]),
        json!(["c"]),
    );
    judges(
        json!({"pattern": r"^[^[\]]+$"}),
        json!(["a"]),
        json!(["[", "]"]),
    );
}

#[test]
fn a_pattern_from_a_looser_engine_keeps_its_meaning() {
    let long = "é".repeat(129);
    for (pattern, accepted, refused) in [
        (r"^[\w-.]+$", "a-b.c", "a,b"),
        (r"^[.-\w]+$", "a-b.c", "a/b"),
        ("^a[^]*$", "a\nb", "b"),
        ("^{.*}$", "{a}", "a"),
        (r"\A\d+\Z", "12", "a12"),
        (r"^\<a\>$", "<a>", "a"),
        (
            r"^[\u0020-\uD7FF\uD800\uDC00-\uDBFF\uDFFF]*$",
            "a😀",
            "\u{e000}",
        ),
        (r"^[\p{L}\p{Z}\p{N}_.:/=+\-@]{1,128}$", &long[2..], &long),
        (r"^[\s\S]{1,65535}$", "a", ""),
        (r"^(?!aws:)[\p{L}:]{1,128}$", "gcp:é", "aws:é"),
        (r"^(?!0)\d\:\_$", "1:_", "0:_"),
    ] {
        judges(
            json!({"pattern": pattern}),
            json!([accepted]),
            json!([refused]),
        );
    }
    judges(
        json!({"pattern": r"^\p{L}{2,200}$", "maxLength": 3}),
        json!(["abc"]),
        json!(["a", "abcd"]),
    );
}

#[test]
fn references_are_found_as_generators_write_them() {
    for name in ["List[main.Foo]", "List<Foo>", "Foo Bar"] {
        let reference = json!({"id": "label", "items": {"$ref": format!("#/$defs/{name}")}});
        judges(
            json!({"items": reference, "additionalProperties": [], "type": "any", "$defs": {name: {"type": "integer"}}}),
            json!([[[1]]]),
            json!([[["a"]]]),
        );
    }
}

#[test]
fn a_delegated_fault_is_worded_like_any_other() {
    let catalog = with_root(json!({
        "type": "object",
        "properties": {
            "kind": {"type": "string"},
            "zip": {"type": "string"},
            "pin": {"type": "string", "pattern": "^(?!0)", "x-sensitive": true},
            "tags": {"type": "array", "contains": {"const": "new"}},
        },
        "dependentRequired": {"tags": ["kind"]},
        "if": {"properties": {"kind": {"const": "us"}}, "required": ["kind"]},
        "then": {"properties": {"zip": {"maxLength": 5}, "pin": {"minLength": 9}}},
    }));
    assert_eq!(
        problems(&call(&catalog, r#"{"tags": ["old"]}"#)),
        [
            r#"tags must have at least 1 item matching {"enum":["new"]}"#,
            "kind is missing; send a string"
        ]
    );
    assert_eq!(
        problems(&call(
            &catalog,
            r#"{"kind": "us", "zip": "123456", "pin": "0123"}"#
        )),
        [
            "pin must match the pattern ^(?!0)",
            "zip must have at most 5 characters",
            "pin must have at least 9 characters",
        ]
    );
    assert!(call(&catalog, r#"{"kind": "us", "zip": 12345}"#).is_ok());
}

#[test]
fn a_pattern_that_cannot_be_decided_passes_nothing() {
    let slow = json!({"pattern": r"^((?=a)a*)*\1b$"});
    let arguments = json!({"p": "a".repeat(40)}).to_string();
    for schema in [
        json!({"not": slow}),
        json!({"if": slow, "then": false}),
        json!({"if": true, "then": {"not": slow}}),
        slow,
    ] {
        assert_eq!(
            call(&taking(schema.clone()), &arguments).code(),
            "arguments_too_large",
            "{schema}"
        );
    }
}

#[test]
fn a_reference_is_never_fetched() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "{}").unwrap();
    let reference = json!({"$ref": format!("file://{}", file.path().display())});
    for schema in [json!({"if": reference, "then": false}), reference] {
        assert_eq!(
            Schema::parse(&schema).unwrap_err().kind(),
            SchemaErrorKind::Unsupported
        );
    }
}

#[test]
fn a_schema_that_applies_itself_through_a_condition_is_refused() {
    assert!(Schema::parse(&json!({"if": {"$ref": "#"}, "then": true})).is_err());
}

#[test]
fn a_union_at_the_root_is_enforced_and_providers_get_a_plain_object() {
    let by = |key: &str| json!({"properties": {key: {"type": "string"}}, "required": [key]});
    let catalog = with_root(json!({"type": "object", "oneOf": [by("id"), by("path")]}));
    assert!(call(&catalog, r#"{"id": "a"}"#).is_ok());
    assert!(!call(&catalog, r#"{"id": "a", "path": "b"}"#).is_ok());

    let tool = &Provider::new(Api::Ollama).export(&catalog).tools[0]["function"];
    assert_eq!(
        tool["parameters"],
        json!({"type": "object", "properties": {"id": {"type": "string"}, "path": {"type": "string"}}})
    );
    assert!(tool["description"].as_str().unwrap().contains("oneOf"));
}

#[test]
fn every_exported_array_has_items() {
    fn assert_items(value: &Value) {
        assert!(
            value["type"] != "array" || value["items"].is_object(),
            "{value}"
        );
        match value {
            Value::Array(all) => all.iter().for_each(assert_items),
            Value::Object(all) => all.values().for_each(assert_items),
            _ => {}
        }
    }
    for catalog in [
        echo!(p: (f64, f64)),
        echo!(p: Vec<(String, (u8, bool))>),
        echo!(p: [u8; 0]),
        taking(json!({"type": ["array", "null"]})),
    ] {
        assert_items(&tool_runtime::provider::to_mcp(&catalog));
        for &api in Api::ALL {
            assert_items(&Provider::new(api).export(&catalog).tools.into());
        }
    }
    assert_eq!(
        schema(&echo!(p: (f64, f64)))["properties"]["p"]["items"],
        json!({"type": "number"})
    );
}
