//! Calls that do not run, and what the model is told.
#![allow(dead_code)]

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use tool_runtime::{Context, catalog, tool};
use tool_tests::{call, echo, problems};

#[test]
fn the_error_has_one_shape() {
    #[derive(Debug, Deserialize, JsonSchema)]
    struct Item {
        #[schemars(range(max = 100))]
        qty: u32,
    }
    let outcome = call(
        &echo!(items: Vec<Item>),
        r#"{"items":[{"qty":1},{"qty":250}]}"#,
    );
    assert_eq!(
        serde_json::from_str::<Value>(&outcome.to_text()).unwrap(),
        json!({
            "error": "invalid_arguments",
            "message": "The call did not run. Fix this problem and call echo again.",
            "retryable": true,
            "problems": [{"path": "items[1].qty", "message": "must be at most 100; got 250"}]
        })
    );
}

#[test]
fn all_faults_come_back_together() {
    let outcome = call(
        &echo!(a: String, b: String, c: Vec<String>),
        r#"{"a":"x","b":{},"c":["y",{}]}"#,
    );
    assert_eq!(
        problems(&outcome),
        [
            "b must be a string; got an object",
            "c[1] must be a string; got an object"
        ]
    );
}

#[test]
fn an_unknown_key_gets_the_nearest_or_the_list() {
    let catalog = echo!(max_rows: Option<u32>);
    assert_eq!(
        problems(&call(&catalog, r#"{"rows":3}"#)),
        [r#"rows is not a known key. Did you mean "max_rows"?"#]
    );
    assert_eq!(
        problems(&call(&catalog, r#"{"zzz":3}"#)),
        [r#"zzz is not a known key; remove it. The keys are "max_rows""#]
    );
}

#[test]
fn empty_text_is_a_missing_key_and_no_syntax_error() {
    let outcome = call(&echo!(city: String), "");
    assert_eq!(problems(&outcome), ["city is missing; send a string"]);
}

#[test]
fn broken_json_is_never_completed() {
    let catalog = echo!(path: String, text: String);
    let outcome = call(&catalog, r#"{"path":"n.txt","text":"first ha"#);
    assert_eq!(outcome.code(), "truncated_arguments");
    let outcome = call(&catalog, r#"{"path":"n.txt","text":"all""#);
    assert_eq!(outcome.code(), "truncated_arguments");
    assert_eq!(call(&catalog, "{'path': 'n.txt'}").code(), "invalid_json");
    let outcome = call(&catalog, r#"{"path":"\ud800","text":""}"#);
    assert_eq!(outcome.code(), "invalid_json");
    let outcome = call(&echo!(id: u32), r#"{"id":1}{"id":2}"#);
    assert!(outcome.to_text().contains("Make a separate call for each"));
}

#[test]
fn a_repeated_key_is_named() {
    let catalog = echo!(max_amount: u32, extra: Option<Value>);
    assert_eq!(
        problems(&call(&catalog, r#"{"max_amount":1,"max_amount":900}"#)),
        ["max_amount is repeated; send each key once"]
    );
    assert_eq!(
        problems(&call(&catalog, r#"{"max_amount":1,"maxAmount":900}"#)),
        [r#"maxAmount repeats "max_amount"; send that key once"#]
    );
    let outcome = call(&catalog, r#"{"max_amount":1,"extra":[{"a":1,"a":1}]}"#);
    assert_eq!(
        problems(&outcome),
        ["extra[0].a is repeated; send each key once"]
    );
}

#[test]
fn nothing_is_defaulted_rounded_or_clamped() {
    let outcome = call(&echo!(dry_run: Option<bool>), r#"{"dry_run":"maybe"}"#);
    assert_eq!(
        problems(&outcome),
        [r#"dry_run must be true or false; got "maybe""#]
    );
    let outcome = call(&echo!(#[arg(range(max = 5))] n: u8), r#"{"n":9}"#);
    assert_eq!(problems(&outcome), ["n must be at most 5; got 9"]);
    let catalog = echo!(wait_ms: u64);
    assert_eq!(
        problems(&call(&catalog, r#"{"wait_ms":2500.5}"#)),
        ["wait_ms must be an integer (it must be at least 0); got 2500.5"]
    );
    let outcome = call(&catalog, r#"{"wait_ms":9007199254740993.0}"#);
    assert!(problems(&outcome)[0].ends_with("send plain digits"));
    let outcome = call(&catalog, r#"{"wait_ms":1.0000000000000000001}"#);
    assert_eq!(outcome.code(), "invalid_arguments");
    for ambiguous in ["1.000", "1,000"] {
        let outcome = call(&catalog, &json!({"wait_ms": ambiguous}).to_string());
        assert!(problems(&outcome)[0].contains("Write plain digits"));
    }
}

#[test]
fn a_date_shows_its_form() {
    let outcome = call(&echo!(day: jiff::civil::Date), r#"{"day":"03/04/2030"}"#);
    assert_eq!(
        problems(&outcome),
        [r#"day must be a real date in the form YYYY-MM-DD; got "03/04/2030""#]
    );
}

#[test]
fn a_tagged_enum_reports_on_the_variant_that_was_meant() {
    #[derive(Debug, Deserialize, JsonSchema)]
    #[serde(tag = "kind", rename_all = "snake_case")]
    enum Shape {
        Circle { radius: u8 },
        Square { side: u8 },
    }
    #[derive(Debug, Deserialize, JsonSchema)]
    enum External {
        Off,
        Dim { level: u8 },
    }
    let catalog = echo!(shape: Shape);
    let outcome = call(&catalog, r#"{"shape":{"kind":"circle","radius":300}}"#);
    assert_eq!(
        problems(&outcome),
        ["shape.radius must be at most 255; got 300"]
    );
    assert_eq!(
        problems(&call(&catalog, r#"{"shape":{"kind":"blob"}}"#)),
        [r#"shape.kind must be one of "circle", "square"; got "blob""#]
    );
    assert_eq!(
        problems(&call(&catalog, r#"{"shape":{"side":1}}"#)),
        [r#"shape.kind is missing; send one of "circle", "square""#]
    );
    let catalog = echo!(light: External);
    assert_eq!(
        problems(&call(&catalog, r#"{"light":{"Dim":{"level":-1}}}"#)),
        ["light.Dim.level must be at least 0; got -1"]
    );
    assert_eq!(
        problems(&call(&catalog, r#"{"light":{"Bright":{}}}"#)),
        [r#"light must be "Off", or an object with "Dim"; got an object"#]
    );
}

#[test]
fn hidden_parameters_are_unknown_keys() {
    /// Greets.
    #[tool]
    fn greet(#[state] user: &String, #[context] cx: &Context) -> String {
        format!("{user} {}", cx.is_cancelled())
    }
    let session = catalog![state: String; greet]
        .unwrap()
        .bind("ana".to_owned())
        .session();
    for key in ["user", "cx"] {
        let outcome = session.call_blocking("greet", &json!({key: "someone"}).to_string());
        assert_eq!(
            problems(&outcome),
            [format!("{key} is not a known key; send an empty object")]
        );
    }
}

#[test]
fn a_misspelt_tool_is_suggested_and_not_run() {
    let outcome = echo!().bind(()).session().call_blocking("ecko", "{}");
    assert_eq!(
        outcome.error().unwrap().to_string(),
        r#"unknown_tool: There is no tool called "ecko". Did you mean echo?"#
    );
}

#[test]
fn every_arg_constraint_is_enforced() {
    let catalog = echo!(
        #[arg(range(min = -1.5, max = 1.5))] x: f32,
        #[arg(length(min = 2, max = 3), pattern("^[a-z]+$"))] word: &str,
        #[arg(email)] to: String,
        #[arg(url)] link: Option<&str>,
        #[arg(format = "uuid", rename = "ID")] id: String,
        #[arg(length(max = 1), inner(range(min = 1)))] list: &[u8],
        #[arg(length(equal = 2), inner(length(max = 1)))] map: BTreeMap<String, String>,
    );
    let outcome = call(
        &catalog,
        r#"{"x":2,"word":"A","to":"a@","link":"/x","ID":"1","list":[1,0],"map":{"k":"vv"}}"#,
    );
    let expected = [
        "x must be at most 1.5",
        "word must have at least 2 characters",
        "word must match the pattern ^[a-z]+$",
        "to must be an e-mail address",
        "link must be an absolute URL",
        "ID must be a UUID",
        "list must have at most 1 item",
        "list[1] must be at least 1",
        "map must have at least 2 keys",
        "map.k must have at most 1 character",
    ];
    let found = problems(&outcome);
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    for (found, expected) in found.iter().zip(expected) {
        assert!(found.starts_with(expected), "{found}");
    }
    let valid = concat!(
        r#"{"x":1.5,"word":"ab","to":"a@b.c","ID":"123e4567-e89b-42d3-a456-426614174000","#,
        r#""list":[1],"map":{"a":"","b":"é"}}"#
    );
    assert!(call(&catalog, valid).is_ok());
}

#[test]
fn a_sensitive_value_is_never_repeated() {
    let catalog = echo!(
        #[arg(sensitive, length(min = 12), pattern("^[0-9]+$"))] pin: String,
        #[arg(sensitive)] cards: BTreeMap<String, u8>,
        #[arg(sensitive)] host: Option<std::net::SocketAddr>,
    );
    for sent in [
        r#"{"pin":"hunter2","cards":{"hunter2":"hunter2","hunter2":1}}"#,
        r#"{"pin":"123456789012","cards":{},"host":"hunter2"}"#,
        r#"{"pin":hunter2}"#,
    ] {
        let outcome = call(&catalog, sent);
        let text = outcome.to_text();
        assert!(!outcome.is_ok(), "{text}");
        assert!(!text.contains("hunter"), "{text}");
    }
}

#[test]
fn size_and_depth_are_limited_and_settable() {
    let catalog = echo!(value: Value);
    let nested = |levels: usize| {
        // The object of arguments is the first level.
        let open = "[".repeat(levels - 1);
        let close = "]".repeat(levels - 1);
        format!(r#"{{"value":{open}{close}}}"#)
    };
    assert!(call(&catalog, &nested(64)).is_ok());
    assert_eq!(call(&catalog, &nested(65)).code(), "arguments_too_large");
    let outcome = call(&catalog, &"[".repeat(1 << 20));
    assert_eq!(outcome.code(), "arguments_too_large");
    let outcome = call(&catalog, &json!({"value": "x".repeat(4 << 20)}).to_string());
    assert_eq!(outcome.code(), "arguments_too_large");

    let session = echo!(value: Vec<Vec<u8>>)
        .bind(())
        .with_max_argument_depth(2)
        .with_max_argument_bytes(20)
        .session();
    assert!(session.call_blocking("echo", r#"{"value":[]}"#).is_ok());
    let outcome = session.call_blocking("echo", r#"{"value":[[1]]}"#);
    assert_eq!(outcome.code(), "arguments_too_large");
    let outcome = session.call_blocking("echo", r#"{"value":          []}"#);
    assert_eq!(outcome.code(), "arguments_too_large");
    let outcome = session.call_blocking("echo", r#"{"Value":        []}"#);
    assert!(outcome.is_ok(), "the limit itself is allowed");

    let outcome = session.call_blocking("echo", r#"{"value":"[[1]]"}"#);
    assert!(!outcome.is_ok(), "a repair cannot go deeper either");
}

#[test]
fn no_message_grows_with_the_input() {
    let catalog = echo!(
        #[arg(inner(length(max = 1)))] words: Vec<String>,
        host: Option<std::net::SocketAddr>,
    );
    let long = "x".repeat(50_000);
    let many_keys: Value = (0..5000)
        .map(|index| (format!("key{index}"), index))
        .collect();
    for sent in [
        json!({"words": vec!["xx"; 5000]}),
        json!({"words": [long]}),
        json!({&long: 1}),
        json!({"words": [], "host": long}),
        many_keys,
    ] {
        assert!(call(&catalog, &sent.to_string()).to_text().len() < 3000);
    }
    let outcome = catalog.bind(()).session().call_blocking(&long, "{}");
    assert!(outcome.to_text().len() < 300);
    let outcome = call(&catalog, &json!({"words": vec!["xx"; 25]}).to_string());
    assert_eq!(problems(&outcome).len(), 20);
    assert!(outcome.to_text().contains("and 5 others"));
}

#[test]
fn serde_jsons_private_keys_are_refused() {
    let outcome = call(
        &echo!(value: Value),
        r#"{"value":{"$serde_json::private::RawValue":"[1]"}}"#,
    );
    assert!(!outcome.is_ok());
    let outcome = call(
        &echo!(value: Value),
        r#"{"value":{"$serde_json::private::Number":"1"}}"#,
    );
    assert!(problems(&outcome)[0].ends_with("is a reserved key; use another"));
}

#[test]
fn depth_is_that_of_the_deepest_value_and_no_repair_adds_to_it() {
    let session = echo!(value: Value)
        .bind(())
        .with_max_argument_depth(3)
        .session();
    let outcome = session.call_blocking("echo", r#"{"value":[[],[],{},{}]}"#);
    assert!(outcome.is_ok());
    let flat = echo!(list: Vec<u8>)
        .bind(())
        .with_max_argument_depth(1)
        .session();
    let outcome = flat.call_blocking("echo", r#"{"list":1}"#);
    assert_eq!(outcome.code(), "invalid_arguments");
}
