//! Each keyword at its edges. A verdict must be the same when only the verdict is wanted, as under
//! `not`.

use serde_json::value::RawValue;
use serde_json::{Value, json};
use tool_runtime::{Catalog, DynamicTool, Schema};
use tool_tests::{call, problems};

use crate::core::edges::taking;

/// `accepted` and `refused` are JSON arrays as text, which keeps each number as it is written.
#[track_caller]
fn judges(schema: Value, accepted: &str, refused: &str) {
    let verdict = |schema: &Value, value: &RawValue| {
        let session = taking(schema.clone()).bind(()).with_repair(false).session();
        let outcome = session.call_blocking("t", &format!(r#"{{"p":{value}}}"#));
        outcome.code().to_owned()
    };
    let negated = json!({"not": schema});
    for value in serde_json::from_str::<Vec<&RawValue>>(accepted).unwrap() {
        assert_eq!(verdict(&schema, value), "ok", "{value} against {schema}");
        assert_eq!(
            verdict(&negated, value),
            "invalid_arguments",
            "{value} against {negated}"
        );
    }
    for value in serde_json::from_str::<Vec<&RawValue>>(refused).unwrap() {
        assert_eq!(
            verdict(&schema, value),
            "invalid_arguments",
            "{value} against {schema}"
        );
        assert_eq!(verdict(&negated, value), "ok", "{value} against {negated}");
    }
}

fn keys(count: usize) -> Value {
    (0..count).map(|n| (format!("k{n}"), n)).collect()
}

#[test]
fn bounds_are_exact() {
    judges(
        json!({"minimum": 2, "maximum": 3}),
        r#"[2, 2.5, 3.0, "9"]"#,
        "[1.999, 3.001, -3]",
    );
    judges(
        json!({"exclusiveMinimum": 2, "exclusiveMaximum": 3}),
        "[2.001, 2.999]",
        "[2, 3, 2.0]",
    );
    judges(json!({"type": ["number", "integer"]}), "[1, 1.5]", "[true]");
    judges(
        json!({"minimum": -0.5, "maximum": 0.5}),
        "[0, -0.5, 0.5]",
        "[1, -1]",
    );
    judges(
        json!({"maximum": 9007199254740992_u64}),
        "[9007199254740992, 0.5]",
        "[9007199254740993, 1e300]",
    );
}

#[test]
fn multiples_are_exact_in_decimal() {
    judges(
        json!({"multipleOf": 0.1}),
        "[0, 0.3, -0.7, 12, 1e300]",
        "[0.35, 0.01]",
    );
    judges(json!({"multipleOf": 20}), "[0, 40, -100]", "[2, 30, 0.2]");
    judges(
        json!({"multipleOf": 1024}),
        "[1e10, 1e300, 3072]",
        "[1e9, 512]",
    );
    judges(json!({"multipleOf": 7}), "[7e300]", "[1e300]");
}

#[test]
fn sizes_count_characters_items_and_keys() {
    judges(
        json!({"minLength": 2, "maxLength": 3}),
        r#"["ab", "abc", "😀😀", "ééé", 1]"#,
        r#"["a", "😀", "abcd", "éééé"]"#,
    );
    judges(
        json!({"minItems": 1, "maxItems": 2}),
        "[[1], [1, 2], {}]",
        "[[], [1, 2, 3]]",
    );
    judges(
        json!({"minProperties": 1, "maxProperties": 2}),
        &json!([keys(1), keys(2), []]).to_string(),
        &json!([{}, keys(3)]).to_string(),
    );
}

#[test]
fn values_are_equal_however_they_are_written() {
    let choices = json!({"enum": [1, 0.5, true, null, "a", [1, 2], {"a": 1, "b": [2]}]});
    let refused = r#"[2, false, "1", "b", [2, 1], [12], {"a": 1}]"#;
    judges(
        choices,
        r#"[1.0, 5e-1, true, null, "\u0061", [1.0, 2], {"b": [2], "a": 1}]"#,
        refused,
    );
    judges(
        json!({"enum": ["a", "b", "c", "d", "e", "f", "g", "h", "i"]}),
        r#"["a", "i"]"#,
        r#"["j", 1]"#,
    );

    let huge = "1".repeat(45);
    let distinct = format!("[[{huge}1, {huge}2], [1, [1]]]");
    let repeated = format!("[[{huge}, {huge}], [0.5, 0.50], [1e40, 1.0e40]]");
    judges(json!({"uniqueItems": true}), &distinct, &repeated);
}

#[test]
fn every_schema_for_a_key_applies() {
    let small = json!({"maximum": 1});
    let text = json!({"type": "string"});
    let schema = json!({
        "properties": {"ab": small},
        "patternProperties": {"^a": {"minimum": 1}},
        "additionalProperties": text
    });
    judges(
        schema,
        r#"[{"ab": 1, "ac": 5, "z": "x"}]"#,
        r#"[{"ab": 0}, {"ab": 2}, {"ac": 0}, {"z": 5}]"#,
    );
    judges(
        json!({"properties": {"ab": {}}, "propertyNames": {"maxLength": 1}}),
        r#"[{"a": 1}]"#,
        r#"[{"ab": 1}, {"cd": 1}]"#,
    );
}

#[test]
fn required_keys_and_values_are_both_checked_in_objects_of_any_size() {
    for count in [2, 13, 40] {
        let last = format!("k{}", count - 1);
        let properties: Value = (0..count)
            .map(|n| (format!("k{n}"), json!({"const": n})))
            .collect();
        let mut wrong = keys(count);
        wrong[&last] = 0.into();
        let schema =
            json!({"properties": properties, "required": [last], "additionalProperties": false});
        judges(
            schema,
            &json!([keys(count)]).to_string(),
            &json!([keys(count - 1), keys(count + 1), wrong]).to_string(),
        );
    }
}

#[test]
fn a_repeated_key_is_found_among_many() {
    let sent = keys(40).to_string();
    assert!(call(&taking(json!({})), &format!(r#"{{"p":{sent}}}"#)).is_ok());
    let outcome = call(
        &taking(json!({})),
        &format!(r#"{{"p":{}}}"#, sent.replace("k39", "k7")),
    );
    assert_eq!(problems(&outcome), ["p.k7 is repeated; send each key once"]);
}

#[test]
fn combinations_count_their_branches() {
    let branches = json!([{"minimum": 2}, {"maximum": 5}, {"const": 9}]);
    judges(json!({"oneOf": branches}), "[1, 6]", "[3, 9]");
    judges(
        json!({"anyOf": [{"minimum": 5}, {"maximum": 2}]}),
        "[2, 5]",
        "[3]",
    );
    judges(
        json!({"allOf": [{"minimum": 2}, {"maximum": 5}], "multipleOf": 2}),
        "[2, 4]",
        "[0, 3, 6]",
    );
}

#[test]
fn one_fault_does_not_hide_those_below_or_beside_it() {
    let schema = json!({
        "maxProperties": 0,
        "properties": {"a": {"type": "null"}},
        "required": ["b"],
        "allOf": [{"minProperties": 2}]
    });
    let found = Schema::parse(&schema).unwrap().problems(&json!({"a": 1}));
    let paths: Vec<&str> = found.iter().map(|problem| problem.path()).collect();
    assert_eq!(paths, ["", "a", "b", ""]);
}

#[test]
fn a_closed_object_reports_a_declared_keys_own_fault() {
    let schema = json!({
        "properties": {"a": {"maximum": 1}},
        "patternProperties": {"^b": {}},
        "additionalProperties": false
    });
    let outcome = call(&taking(schema), r#"{"p":{"a":2}}"#);
    assert_eq!(problems(&outcome), ["p.a must be at most 1; got 2"]);
}

#[test]
fn a_malformed_bound_is_refused() {
    for schema in [
        json!({"minLength": -1}),
        json!({"multipleOf": 0}),
        json!({"multipleOf": -2}),
    ] {
        assert!(Schema::parse(&schema).is_err(), "{schema}");
    }
}

#[test]
fn the_tightest_of_two_bounds_decides_whether_any_value_fits() {
    let builds = |bounds: &Value| {
        let schema = json!({"type": "object", "properties": {"p": bounds}});
        let tool = DynamicTool::new("t", "A tool.", schema, |_, _| async { Ok("".into()) });
        Catalog::<()>::new().with_tool(tool).is_ok()
    };
    for bounds in [
        json!({"minimum": 5, "maximum": 5, "exclusiveMaximum": 6}),
        json!({"maximum": 5, "exclusiveMinimum": 4, "minimum": 5}),
    ] {
        assert!(builds(&bounds), "{bounds}");
    }
    for bounds in [
        json!({"minimum": 5, "maximum": 5, "exclusiveMaximum": 5}),
        json!({"minimum": 5, "exclusiveMaximum": 5, "maximum": 5}),
        json!({"minimum": 5, "maximum": 9, "exclusiveMaximum": 4}),
        json!({"minimum": 5, "exclusiveMaximum": 9, "maximum": 4}),
        json!({"minimum": 5, "maximum": 4, "exclusiveMaximum": 9}),
        json!({"maximum": 5, "minimum": 6, "exclusiveMinimum": 1}),
    ] {
        assert!(!builds(&bounds), "{bounds}");
    }
}

#[test]
fn each_type_of_several_is_published_with_its_own_keywords() {
    let schema =
        Schema::parse(&json!({"type": ["string", "integer"], "minLength": 1, "maximum": 5}))
            .unwrap();
    assert_eq!(
        schema.to_json(),
        json!({"anyOf": [{"type": "string", "minLength": 1}, {"type": "integer", "maximum": 5}]})
    );
}

#[test]
fn the_only_map_of_a_union_reports_on_its_values() {
    let schema = json!({
        "anyOf": [{"type": "object", "additionalProperties": {"maximum": 1}}, {"type": "string"}]
    });
    let outcome = call(&taking(schema), r#"{"p":{"a":2}}"#);
    assert_eq!(problems(&outcome), ["p.a must be at most 1; got 2"]);
}
