//! The form in which schemas are published.
#![allow(dead_code, clippy::too_many_arguments)]

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tool_runtime::Schema;
use tool_tests::{call, echo, problems, schema};

#[derive(Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Speed {
    /// Arrives in a week.
    #[default]
    Slow,
    Fast,
}

#[derive(Debug, Deserialize, JsonSchema)]
struct Tree {
    /// The subtrees.
    children: Vec<Tree>,
    /// The one to the right.
    next: Option<Box<Tree>>,
    #[schemars(range(max = 9))]
    weight: Option<u8>,
}

#[derive(Debug, Deserialize, JsonSchema)]
enum External {
    A,
    B(u8),
    C(u8, bool),
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(tag = "t", content = "c")]
enum Adjacent {
    A,
    B(u8),
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(untagged)]
enum Untagged {
    Speed(Speed),
    External(External),
    Number(u8),
}

#[test]
fn a_schema_is_plain_ordered_and_closed() {
    let catalog = echo!(
        title: &str,
        format: Option<Speed>,
        #[arg(default)] speed: Speed,
        #[arg(default = 20, example = 5)] limit: u32,
    );
    let speeds = "A value.\n- slow: Arrives in a week.";
    let expected = json!({
        "type": "object",
        "properties": {
            "title": {"type": "string", "description": "A value."},
            "format": {"type": "string", "description": speeds, "enum": ["slow", "fast"]},
            "speed": {
                "type": "string",
                "description": speeds,
                "default": "slow",
                "enum": ["slow", "fast"]
            },
            "limit": {
                "type": "integer",
                "description": "A value.",
                "default": 20,
                "examples": [5],
                "minimum": 0
            }
        },
        "required": ["title"],
        "additionalProperties": false
    });
    // schemars lists the variants without docs first.
    let published = schema(&catalog).to_string();
    let published = published.replace(r#""fast","slow""#, r#""slow","fast""#);
    assert_eq!(published, expected.to_string());
    let outcome = call(&catalog, r#"{"title":"t"}"#);
    assert_eq!(outcome.to_text(), r#""t", None, Slow, 20"#);
}

#[test]
fn a_tool_without_parameters_has_properties() {
    assert_eq!(
        schema(&echo!()),
        json!({"type": "object", "properties": {}, "additionalProperties": false})
    );
}

/// Asserts that neither the schema nor any schema inside it has a form that we avoid publishing.
fn assert_acceptable(schema: &Value, is_parameter: bool) {
    let Some(keywords) = schema.as_object() else {
        panic!("a bare {schema}");
    };
    assert!(!schema["type"].is_array(), "{schema}");
    assert!(!keywords.contains_key("title"), "{schema}");
    assert!(!keywords.contains_key("$schema"), "{schema}");
    assert_ne!(keywords.get("default"), Some(&Value::Null), "{schema}");
    if let Some(format) = schema["format"].as_str() {
        assert!(!format.contains("int"), "{schema}");
    }
    if keywords.contains_key("$ref") {
        assert_eq!(keywords.len(), 1, "{schema}");
        assert!(!is_parameter, "{schema}");
    }
    if let Some(branches) = schema["anyOf"].as_array() {
        for branch in branches {
            assert!(branch.get("oneOf").is_none(), "{schema}");
        }
    }
    for inner in subschemas(schema) {
        assert_acceptable(inner, false);
    }
}

/// The schemas one level down, without the `false` that closes an object or a tuple.
fn subschemas(schema: &Value) -> Vec<&Value> {
    let mut found = Vec::new();
    for keyword in ["anyOf", "oneOf", "prefixItems"] {
        if let Some(listed) = schema[keyword].as_array() {
            found.extend(listed);
        }
    }
    for keyword in ["properties", "$defs"] {
        if let Some(named) = schema[keyword].as_object() {
            found.extend(named.values());
        }
    }
    for keyword in ["items", "additionalProperties"] {
        if let Some(single) = schema.get(keyword)
            && *single != false
        {
            found.push(single);
        }
    }
    found
}

#[test]
fn every_shape_of_type_is_published_in_an_acceptable_form_and_decodes() {
    let catalog = echo!(
        tree: Tree,
        external: Option<External>,
        adjacent: Adjacent,
        untagged: Vec<Option<Untagged>>,
        any: Value,
        map: BTreeMap<String, Value>,
        set: BTreeSet<Option<u8>>,
        pair: (u8, String),
        speeds: Vec<Option<Speed>>,
    );
    let published = schema(&catalog);
    assert_acceptable(&published, false);
    for parameter in published["properties"].as_object().unwrap().values() {
        assert_acceptable(parameter, true);
    }
    let definitions = published["$defs"].as_object().unwrap();
    assert_eq!(definitions.keys().collect::<Vec<_>>(), ["Tree"]);
    assert_eq!(
        Schema::parse(&published).unwrap().to_json(),
        published,
        "publishing is stable"
    );

    let mut sent = json!({
        "tree": {"children": [{"children": [], "next": {"children": [], "weight": 9}}]},
        "external": {"C": [1, true]},
        "adjacent": {"t": "B", "c": 2},
        "untagged": ["fast", null, {"B": 1}, 3],
        "any": null,
        "map": {"k": [1.5]},
        "set": [1, null],
        "pair": [1, "a"],
        "speeds": [null, "slow"]
    });
    assert!(jsonschema::is_valid(&published, &sent));
    let echoed = call(&catalog, &sent.to_string()).to_text();
    let expected = "Some(C(1, true)), B(2), \
                    [Some(Speed(Fast)), None, Some(External(B(1))), Some(Number(3))]";
    assert!(echoed.contains(expected));
    sent["tree"]["children"][0]["next"]["weight"] = json!(10);
    sent["pair"] = json!([1]);
    assert_eq!(
        problems(&call(&catalog, &sent.to_string())),
        [
            "tree.children[0].next.weight must be at most 9; got 10",
            "pair must have at least 2 items; got an array of 1 item"
        ]
    );
}

#[test]
fn references_that_loop_or_multiply_are_refused() {
    let endless = json!({
        "$defs": {"a": {"anyOf": [{"$ref": "#/$defs/b"}]}, "b": {"$ref": "#/$defs/a"}},
        "items": {"$ref": "#/$defs/a"}
    });
    let error = Schema::parse(&endless).unwrap_err();
    assert!(error.to_string().contains("leads back to itself"));
    assert!(Schema::parse(&json!({"$ref": "#"})).is_err());

    let mut doubling = json!({"$ref": "#/$defs/0", "$defs": {"20": {}}});
    for level in 0..20 {
        let next = json!({"$ref": format!("#/$defs/{}", level + 1)});
        doubling["$defs"][level.to_string()] = json!({"prefixItems": [next, next]});
    }
    let error = Schema::parse(&doubling).unwrap_err();
    assert!(error.to_string().contains("exceeds 50000 nodes"));
}

#[test]
fn a_check_that_would_take_exponential_time_is_cut_short() {
    let branch = json!({"type": "array", "items": {"$ref": "#"}});
    let schema = Schema::parse(&json!({"anyOf": [branch, branch]})).unwrap();
    let mut value = json!(1);
    for _ in 0..60 {
        value = json!([value]);
    }
    assert_eq!(
        schema.problems(&value)[0].message(),
        "is too intricate to check"
    );
}
