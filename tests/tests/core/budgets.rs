//! Input that would cost too much gets a short refusal. The `capped` benchmark has the full sizes.

use serde_json::{Value, json};
use tool_runtime::Schema;
use tool_tests::{call, problems};

use crate::core::edges::taking;

fn many<T: Into<Value>>(count: usize, one: impl Fn(usize) -> T) -> Value {
    (0..count).map(one).collect()
}

fn named(count: usize) -> Value {
    (0..count).map(|n| (format!("p{n}"), json!({}))).collect()
}

#[test]
fn a_wide_schema_is_charged_for_each_value() {
    for (schema, item) in [
        (
            json!({"oneOf": many(2000, |n| json!({"const": n}))}),
            json!(1),
        ),
        (
            json!({"required": many(8000, |n| format!("p{n}"))}),
            json!({}),
        ),
        (
            json!({"patternProperties": named(400)}),
            json!({"k": 0, "l": 0, "m": 0, "n": 0, "o": 0}),
        ),
        (
            json!({"anyOf": many(20, |n| json!({"maxItems": n}))}),
            json!(vec![0; 25]),
        ),
    ] {
        let catalog = taking(json!({"items": schema}));
        let send = |items: usize| call(&catalog, &json!({"p": vec![&item; items]}).to_string());
        assert_ne!(send(3).code(), "arguments_too_large", "{item}");
        assert_eq!(send(300).code(), "arguments_too_large", "{item}");
    }
}

#[test]
fn large_ordinary_input_is_within_the_budget() {
    let variant = |n: usize| {
        json!({
            "type": "object",
            "properties": {"kind": {"const": n}},
            "required": ["kind"]
        })
    };
    let items = json!({"oneOf": many(20, variant)});
    let sent = many(
        20_000,
        |n| json!({"kind": n % 20, "id": n, "text": "a".repeat(n % 100)}),
    );
    let catalog = taking(json!({"items": items, "uniqueItems": true}));
    let outcome = call(&catalog, &json!({"p": sent}).to_string());
    assert_eq!(outcome.code(), "ok");
}

#[test]
fn many_misspelt_choices_of_a_long_list_are_repaired() {
    let catalog = taking(json!({"items": {"enum": many(5000, |n| format!("choice{n}"))}}));
    let sent = many(5000, |n| format!("CHOICE{n}"));
    let outcome = call(&catalog, &json!({"p": sent}).to_string());
    assert_eq!(
        outcome.repairs().last().unwrap().message(),
        "made 4900 more repairs"
    );
}

#[test]
fn a_long_path_loses_its_middle() {
    let mut schema = json!({"type": "null"});
    let mut sent = json!(0);
    for level in 0..10 {
        schema = json!({"additionalProperties": schema});
        sent = json!({level.to_string().repeat(60): sent});
    }
    let outcome = call(&taking(schema), &json!({"p": sent}).to_string());
    let path = outcome.error().unwrap().problems()[0].path();
    assert!(path.starts_with("p.999"), "{path}");
    assert!(path.contains("8…1"), "{path}");
    assert!(path.ends_with("000"), "{path}");
    assert!(path.len() < 250, "{path}");
}

#[test]
fn later_problems_give_way_when_the_first_are_long() {
    let catalog = taking(json!({"items": {"pattern": "é".repeat(900)}}));
    let all = problems(&call(&catalog, &json!({"p": vec!["a"; 20]}).to_string()));
    assert!(all[0].ends_with(r#"é; got "a""#));
    assert!(all[19].ends_with("é…"));
    assert!(all.concat().len() < 10_000);
}

#[test]
fn a_pattern_has_a_longest_source_and_a_largest_compiled_form() {
    let parse = |pattern: &str| {
        Schema::parse(&json!({"pattern": pattern}))
            .map(drop)
            .map_err(|why| why.to_string())
    };
    assert_eq!(parse(&"a".repeat(10_000)), Ok(()));
    let error = parse(&"a".repeat(10_001)).unwrap_err();
    assert!(error.contains("longer than 10000 bytes"));
    assert!(parse(r"\p{L}{5000}").unwrap_err().contains("too large"));
}

#[test]
fn long_references_and_lists_of_types_count_each_time_that_they_are_inlined() {
    let name = "a".repeat(20_000);
    for leaf in [
        json!({"$ref": format!("#/$defs/{name}")}),
        json!({"type": vec!["null"; 5000]}),
    ] {
        let parse = |uses: usize| {
            let all = many(uses, |_| json!({"$ref": "#/$defs/leaf"}));
            Schema::parse(&json!({"prefixItems": all, "$defs": {"leaf": leaf, &name: {}}}))
        };
        assert!(parse(10).is_ok());
        let error = parse(1000).unwrap_err();
        assert!(error.to_string().contains("exceeds 50000 nodes"));
    }
}

#[test]
fn faults_under_a_condition_are_not_gathered_if_their_paths_would_fill_the_memory() {
    let then = json!({"additionalProperties": {"items": {"minimum": 1}}});
    let catalog = taking(json!({"if": true, "then": then}));
    let send = |item: u8| {
        let arguments = json!({"p": {"k".repeat(100_000): vec![item; 5000]}});
        call(&catalog, &arguments.to_string())
    };
    assert_eq!(send(1).code(), "ok");
    assert_eq!(send(0).code(), "arguments_too_large");
}
