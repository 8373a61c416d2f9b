//! Malformed calls that have one reading, and valid ones that must stay as they are.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use tool_runtime::Catalog;
use tool_tests::{call, echo, problems};

use crate::core::edges::taking;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Unit {
    Metric,
    Imperial,
    None,
}

/// Asserts what the body gets and how many repairs that took. With repair turned off, only a call
/// that needed none may run.
#[track_caller]
fn runs(catalog: &Catalog, sent: &str, body_gets: &str, repairs: usize) {
    let outcome = call(catalog, sent);
    assert_eq!(outcome.to_text(), body_gets, "{sent}");
    assert_eq!(outcome.repairs().len(), repairs, "{sent}");
    let name = catalog.tools().next().unwrap().name();
    let exact = catalog
        .bind(())
        .with_repair(false)
        .session()
        .call_blocking(name, sent);
    assert_eq!(exact.is_ok(), repairs == 0, "without repair: {sent}");
}

#[test]
fn no_arguments_at_all_are_an_empty_object() {
    for sent in ["", "  \n", "null", "{}"] {
        runs(&echo!(filter: Option<String>), sent, "None", 0);
    }
}

#[test]
fn strings_are_read_as_the_values_written_in_them() {
    runs(
        &echo!(count: u32, tags: Vec<String>),
        r#"{"count":"7","tags":"[\"a\"]"}"#,
        r#"7, ["a"]"#,
        2,
    );
    runs(
        &echo!(dry_run: Option<bool>),
        r#"{"dry_run":"true"}"#,
        "Some(true)",
        1,
    );
    runs(
        &echo!(dry_run: Option<bool>),
        r#"{"dry_run":"True"}"#,
        "Some(true)",
        1,
    );
    runs(
        &echo!(id: u64),
        r#"{"id":"9007199254740993"}"#,
        "9007199254740993",
        1,
    );
    runs(&echo!(share: f64), r#"{"share":"0.125"}"#, "0.125", 1);
}

#[test]
fn a_whole_float_is_an_integer() {
    runs(&echo!(wait_ms: u64), r#"{"wait_ms":2500.0}"#, "2500", 0);
    runs(&echo!(wait_ms: u64), r#"{"wait_ms":"2500.0"}"#, "2500", 1);
}

#[test]
fn digits_are_read_as_text() {
    runs(&echo!(code: String), r#"{"code":12345}"#, r#""12345""#, 1);
    runs(
        &echo!(code: String),
        r#"{"code":98765432109876543210987}"#,
        r#""98765432109876543210987""#,
        1,
    );
}

#[test]
fn null_and_empty_text_leave_an_optional_value_out() {
    runs(
        &echo!(#[arg(default = 20)] limit: u32),
        r#"{"limit":null}"#,
        "20",
        0,
    );
    runs(
        &echo!(page: Option<u32>, note: Option<String>),
        r#"{"page":"","note":""}"#,
        r#"None, Some("")"#,
        1,
    );
}

#[test]
fn case_and_separators_are_corrected() {
    runs(&echo!(unit: Unit), r#"{"unit":"METRIC"}"#, "Metric", 1);
    runs(
        &echo!(start_date: String),
        r#"{"startDate":"2030-01-01"}"#,
        r#""2030-01-01""#,
        1,
    );
}

#[test]
fn one_value_is_a_list_of_one() {
    runs(&echo!(ids: Vec<u32>), r#"{"ids":9}"#, "[9]", 1);
    runs(&echo!(ids: Vec<u32>), r#"{"ids":"9"}"#, "[9]", 2);
}

#[test]
fn wrappings_are_removed() {
    let catalog = echo!(n: u32);
    runs(&catalog, r#""{\"n\":4}""#, "4", 1);
    runs(&catalog, "```json\n{\"n\":4}\n```", "4", 1);
    runs(&catalog, r#"{"n":4}{"n":4}"#, "4", 1);
    runs(&catalog, r#"{"arguments":{"n":4}}"#, "4", 1);
    runs(
        &catalog,
        r#"{"name":"echo","arguments":"{\"n\":4}"}"#,
        "4",
        2,
    );
}

#[test]
fn listed_keys_are_ignored_unless_declared() {
    let session = echo!(q: String)
        .bind(())
        .with_ignored_keys(["toolCallId", "q"])
        .session();
    let outcome = session.call_blocking("echo", r#"{"q":"x","toolCallId":"c1"}"#);
    assert_eq!(outcome.to_text(), r#""x""#);
    let outcome = session.call_blocking("echo", r#"{"q":"x","other":1}"#);
    assert_eq!(outcome.code(), "invalid_arguments");
    let outcome = call(&echo!(q: String), r#"{"q":"x","toolCallId":"c1"}"#);
    assert_eq!(outcome.code(), "invalid_arguments");
}

#[test]
fn a_models_own_syntax_is_taken_off_the_name() {
    let dispatcher = echo!(n: u32).bind(());
    let exact = dispatcher.clone().with_repair(false);
    for name in ["functions.echo", "echo<|channel|>commentary"] {
        let outcome = dispatcher.session().call_blocking(name, r#"{"n":1}"#);
        assert_eq!(outcome.to_text(), "1");
        assert_eq!(outcome.repairs().len(), 1);
        let outcome = exact.session().call_blocking(name, r#"{"n":1}"#);
        assert_eq!(outcome.code(), "unknown_tool");
    }
}

#[test]
#[allow(dead_code)]
fn repairs_reach_into_options_lists_maps_and_variants() {
    #[derive(Debug, Deserialize, JsonSchema)]
    struct Line {
        unit_count: u8,
        unit: Option<Unit>,
    }
    #[derive(Debug, Deserialize, JsonSchema)]
    #[serde(tag = "kind", rename_all = "snake_case")]
    enum Action {
        Add { lines: Vec<Line> },
        Clear,
    }
    let catalog = echo!(actions: Option<BTreeMap<String, Action>>);
    let sent = concat!(
        r#"{"actions":{"A":{"kind":"ADD","lines":{"unitCount":"3","unit":"Metric"}},"#,
        r#""b":"{\"kind\":\"clear\"}"}}"#,
    );
    let outcome = call(&catalog, sent);
    assert_eq!(
        outcome.to_text(),
        r#"Some({"A": Add { lines: [Line { unit_count: 3, unit: Some(Metric) }] }, "b": Clear})"#
    );
    let paths: Vec<&str> = outcome
        .repairs()
        .iter()
        .map(|repair| repair.path())
        .collect();
    let line = "actions.A.lines[0]";
    assert_eq!(
        paths,
        [
            "actions.A.kind",
            "actions.A.lines",
            &format!("{line}.unit_count"),
            &format!("{line}.unit_count"),
            &format!("{line}.unit"),
            "actions.b"
        ]
    );
}

#[test]
fn valid_input_is_left_as_sent() {
    for text in [
        r#"{"a":1}"#,
        "null",
        "```json\n{}\n```",
        "98765432109876543210987",
        "00417",
        "true",
    ] {
        // The float takes the call off the fast path.
        let sent = json!({"body": text, "n": 1.0}).to_string();
        runs(
            &echo!(body: Option<String>, n: u8),
            &sent,
            &format!("Some({text:?}), 1"),
            0,
        );
    }
    runs(
        &echo!(mode: Option<Unit>),
        r#"{"mode":"none"}"#,
        "Some(None)",
        0,
    );
    runs(
        &echo!(map: BTreeMap<String, u8>),
        r#"{"map":{"aB":1,"a_b":2}}"#,
        r#"{"aB": 1, "a_b": 2}"#,
        0,
    );
    runs(
        &echo!(arguments: BTreeMap<String, u8>),
        r#"{"arguments":{"n":1}}"#,
        r#"{"n": 1}"#,
        0,
    );
}

#[test]
#[allow(dead_code)]
fn two_readings_mean_no_repair() {
    #[derive(Debug, Deserialize, JsonSchema)]
    #[serde(untagged)]
    enum Amount {
        One(u8),
        Several(Vec<u8>),
    }
    #[derive(Debug, Deserialize, JsonSchema)]
    enum Prefix {
        #[serde(rename = "mb")]
        Milli,
        #[serde(rename = "Mb")]
        Mega,
    }
    for outcome in [
        call(&echo!(amount: Amount), r#"{"amount":"7"}"#),
        call(&echo!(prefix: Prefix), r#"{"prefix":"MB"}"#),
        call(&echo!(tags: Vec<String>), r#"{"tags":"a, b"}"#),
        call(&echo!(rows: Vec<Vec<u8>>), r#"{"rows":[1,2]}"#),
        call(&echo!(version: String), r#"{"version":1.10}"#),
        call(&echo!(price: f64), r#"{"price":"1.000"}"#),
    ] {
        assert_eq!(outcome.code(), "invalid_arguments", "{}", outcome.to_text());
    }
}

#[test]
fn only_a_wrapper_with_nothing_else_to_lose_is_removed() {
    for sent in [
        r#"{"name":"other","arguments":{"n":4}}"#,
        r#"{"id":"echo","arguments":{"n":4}}"#,
        r#"{"body":{"n":4}}"#,
    ] {
        let outcome = call(&echo!(n: u32), sent);
        assert_eq!(outcome.code(), "invalid_arguments", "{sent}");
    }
    let outcome = call(&echo!(input: u32), r#"{"input":{"input":4}}"#);
    assert_eq!(outcome.code(), "invalid_arguments");
}

#[test]
fn separators_count_only_between_words() {
    let repaired = |choice: &str, sent: &str| {
        let catalog = taking(json!({"enum": [choice]}));
        call(&catalog, &json!({"p": sent}).to_string()).is_ok()
    };
    assert!(repaired("in_transit", "In Transit"));
    assert!(repaired("4k", "4K"));
    assert!(!repaired("1", "-1"));
    assert!(!repaired("a", "a-"));
    assert!(!repaired("a-", "a"));
}

#[test]
fn a_key_that_a_schema_allows_is_never_renamed() {
    let schema = json!({
        "properties": {"id": {}},
        "required": ["id"],
        "additionalProperties": {"type": "integer"}
    });
    let outcome = call(&taking(schema), r#"{"p":{"ID":1}}"#);
    assert_eq!(problems(&outcome), ["p.id is missing; send a value"]);
}

#[test]
fn a_declared_key_is_also_repaired_for_its_patterns() {
    let schema = json!({"properties": {"n": {}}, "patternProperties": {"^n": {"type": "integer"}}});
    assert!(call(&taking(schema), r#"{"p":{"n":"4"}}"#).is_ok());
}

#[test]
fn a_refusal_of_a_union_leaves_out_what_could_be_repaired() {
    let form = |name: &str| {
        json!({
            "type": "object",
            "properties": {name: {"type": "integer"}, "max": {"maximum": 1}},
            "required": [name]
        })
    };
    let outcome = call(
        &taking(json!({"anyOf": [form("a"), form("b")]})),
        r#"{"p":{"b":"4","max":2}}"#,
    );
    assert_eq!(problems(&outcome), ["p.max must be at most 1; got 2"]);
}

#[test]
fn repairs_within_unions_are_counted_like_others() {
    let list = |kind: &str| json!({"type": "array", "items": {"type": kind}});
    let catalog = taking(json!({"items": {"anyOf": [list("integer"), list("null")]}}));
    let outcome = call(&catalog, &json!({"p": vec![vec!["1"; 110]; 2]}).to_string());
    assert_eq!(outcome.repairs().len(), 101);
    assert_eq!(outcome.repairs()[100].message(), "made 120 more repairs");
}

#[test]
fn the_word_null_is_never_read_as_a_null() {
    let catalog = taking(json!({"type": ["integer", "null"]}));
    let outcome = call(&catalog, r#"{"p":"null"}"#);
    assert_eq!(outcome.code(), "invalid_arguments");
}

#[test]
fn a_float_beyond_the_range_gets_no_advice_on_how_to_write_it() {
    let outcome = call(&echo!(n: u8), r#"{"n":1e20}"#);
    assert_eq!(problems(&outcome), ["n must be at most 255; got 1e20"]);
}
