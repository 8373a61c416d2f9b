//! Corners of the checker: what hides in strings, long lists of choices, huge numbers and odd
//! patterns.
#![allow(dead_code)]

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use tool_runtime::{Catalog, DynamicTool, Schema};
use tool_tests::{call, echo, problems, try_echo};

/// A catalog of one tool, `t`, whose one parameter, `p`, has this schema.
pub fn taking(schema: Value) -> Catalog {
    let schema = json!({"type": "object", "properties": {"p": schema}, "required": ["p"]});
    let tool = DynamicTool::new("t", "A tool.", schema, |_, _| async { Ok("".into()) });
    Catalog::new().with_tool(tool).unwrap()
}

#[test]
fn keys_inside_a_repaired_string_are_checked_too() {
    let catalog = taking(json!({"type": "object", "properties": {"n": {"maximum": 5}}}));
    for inner in [
        r#"{"n":1,"n":4}"#,
        r#"{"$serde_json::private::RawValue":"{\"n\":999}"}"#,
    ] {
        let outcome = call(&catalog, &json!({"p": inner}).to_string());
        assert_eq!(outcome.code(), "invalid_arguments", "{inner}");
    }
}

#[test]
fn a_tagged_enum_that_shadows_a_later_variant_fails_the_build() {
    #[derive(Debug, Deserialize, JsonSchema)]
    #[serde(tag = "kind")]
    enum Tagged {
        Pay {
            #[schemars(range(max = 5))]
            n: u32,
        },
        Stop,
    }
    #[derive(Debug, Deserialize, JsonSchema)]
    #[serde(untagged)]
    enum Either {
        Known(Tagged),
        Other { kind: String, n: u32, note: String },
    }
    let error = try_echo!(v: Either).unwrap_err();
    assert!(error.to_string().contains("untagged enum"));
}

#[test]
fn long_lists_of_choices_take_long_arrays() {
    let branches: Vec<Value> = (0..250)
        .map(|index| json!({"const": format!("c{index}")}))
        .collect();
    let strings = taking(json!({"items": {"oneOf": branches}}));
    assert!(call(&strings, &json!({"p": vec!["c200"; 5000]}).to_string()).is_ok());
    let numbers = taking(json!({"items": {"enum": (0..2000).collect::<Vec<_>>()}}));
    assert!(call(&numbers, &json!({"p": vec![1999; 50_000]}).to_string()).is_ok());
    assert_eq!(problems(&call(&numbers, r#"{"p":[1999.0,2000]}"#)).len(), 1);
}

#[test]
fn a_secret_stays_hidden_under_a_misspelt_key() {
    let outcome = call(
        &echo!(#[arg(sensitive)] secrets: BTreeMap<String, u8>),
        r#"{"Secrets":{"hunter2":1,"hunter2":2}}"#,
    );
    assert_eq!(
        problems(&outcome),
        ["Secrets.* is repeated; send each key once"]
    );
}

#[test]
fn a_string_that_may_be_json_is_no_list_of_one() {
    for text in ["null", "\"x\""] {
        let outcome = call(
            &echo!(tags: Vec<String>),
            &json!({"tags": text}).to_string(),
        );
        assert_eq!(outcome.code(), "invalid_arguments");
    }
}

#[test]
fn a_huge_float_is_a_number_and_no_exact_integer() {
    let catalog = taking(json!({"anyOf": [{"type": "integer"}, {"type": "number"}]}));
    assert!(call(&catalog, r#"{"p":1e17}"#).is_ok());
    for sent in [
        r#"{"p":1.2345e40}"#,
        r#"{"p":100000000000000000000000000000000000000.5}"#,
    ] {
        let outcome = call(&taking(json!({"type": "integer"})), sent);
        assert!(problems(&outcome)[0].ends_with("send plain digits"));
    }
}

#[test]
fn a_schema_that_could_not_be_published_as_enforced_is_refused() {
    let padded = json!({"enum": (0..3000).collect::<Vec<_>>()});
    for schema in [
        json!({"pattern": "^a{1, 2}$"}),
        json!({"patternProperties": {r"^\d$": {}, "^[0-9]$": {}}}),
        json!({"$defs": {"a": padded}, "prefixItems": vec![json!({"$ref": "#/$defs/a"}); 1000]}),
    ] {
        assert!(Schema::parse(&schema).is_err());
    }
}

#[test]
fn a_word_boundary_is_never_looked_for_inside_a_character() {
    let accepts = |pattern: &str, text: &str| {
        let catalog = taking(json!({"pattern": pattern}));
        call(&catalog, &json!({"p": text}).to_string()).is_ok()
    };
    assert!(!accepts(r"\B", "aéa"));
    assert!(accepts(r"\B", "ab"));
    assert!(accepts(r"a.a|\B", "aéa"));
    assert!(accepts(r"\ba\b", "éaé"));
    assert!(!accepts(r"\ba\b", "ab"));
}

#[test]
fn a_missing_comma_before_a_container_is_reported_as_such() {
    for sent in [r#"{"p":1 "q":{}}"#, r#"{"p":[1 [2]]}"#] {
        let outcome = call(&taking(json!({})), sent);
        assert_eq!(outcome.code(), "invalid_json", "{sent}");
        assert!(outcome.to_text().contains("expected `,` or"), "{sent}");
    }
}

#[test]
fn a_secret_stays_hidden_where_keys_have_patterns() {
    #[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
    struct Name(#[schemars(length(max = 3))] String);

    let catalog = echo!(
        #[arg(sensitive)] by_number: BTreeMap<u8, u8>,
        #[arg(sensitive)] by_name: BTreeMap<Name, u8>,
    );
    let outcome = call(
        &catalog,
        r#"{"by_number":{"hunter2":1,"1":"hunter2"},"by_name":{"hunter2":"hunter2"}}"#,
    );
    let text = outcome.to_text();
    assert!(problems(&outcome).len() >= 3, "{text}");
    assert!(!text.contains("hunter"), "{text}");
}
