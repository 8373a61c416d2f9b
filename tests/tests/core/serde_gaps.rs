//! Where schemars and serde disagree: they are made to agree, the build refuses, or the problem has
//! a path.
#![allow(dead_code)]

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroI32;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::json;
use tool_runtime::{Catalog, catalog, tool};
use tool_tests::{call, echo, problems, schema, try_echo};

/// Asserts that the call is refused, and how its first problem starts.
#[track_caller]
fn refused_at(catalog: &Catalog, sent: &str, start: &str) {
    let found = problems(&call(catalog, sent));
    assert!(found[0].starts_with(start), "{found:?}");
}

#[test]
fn whole_floats_decode_as_integers() {
    let outcome = call(&echo!(n: Vec<i32>), r#"{"n":[5.0,1e2,-0,-0.0,250e-1]}"#);
    assert_eq!(outcome.to_text(), "[5, 100, 0, 0, 25]");
}

#[test]
fn a_types_own_bounds_are_enforced_without_being_printed() {
    let catalog = echo!(a: u32, b: i32, c: u64);
    assert_eq!(
        schema(&catalog)["properties"]["b"],
        json!({"type": "integer", "description": "A value."})
    );
    let outcome = call(
        &catalog,
        r#"{"a":4294967296,"b":-2147483649,"c":18446744073709551616}"#,
    );
    assert_eq!(
        problems(&outcome),
        [
            "a must be at most 4294967295; got 4294967296",
            "b must be at least -2147483648; got -2147483649",
            "c must be at most 18446744073709551615; got 18446744073709551616",
        ]
    );
    let outcome = call(&echo!(n: u128), &format!(r#"{{"n":{}}}"#, u128::MAX));
    assert_eq!(outcome.to_text(), u128::MAX.to_string());
}

#[test]
fn a_range_wider_than_the_type_is_narrowed_to_it() {
    #[derive(Debug, Deserialize, JsonSchema)]
    struct Wide {
        #[schemars(range(max = 1000))]
        n: u8,
    }
    let catalog = echo!(wide: Wide);
    assert_eq!(
        schema(&catalog)["properties"]["wide"]["properties"]["n"]["maximum"],
        255
    );
    refused_at(
        &catalog,
        r#"{"wide":{"n":300}}"#,
        "wide.n must be at most 255",
    );
}

#[test]
fn a_float_never_becomes_infinite() {
    refused_at(&echo!(x: f32), r#"{"x":1e300}"#, "x must be at most 3.40");
    refused_at(&echo!(x: f64), r#"{"x":1e999}"#, "x must be at most 1.79");
}

#[test]
fn deserialize_with_gives_a_problem_with_a_path() {
    fn from_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u8, D::Error> {
        String::deserialize(deserializer)?
            .parse()
            .map_err(serde::de::Error::custom)
    }
    #[derive(Debug, Deserialize, JsonSchema)]
    struct Retyped {
        #[serde(deserialize_with = "from_text")]
        n: u8,
    }
    #[derive(Debug, Deserialize, JsonSchema)]
    struct MadeRequired {
        #[serde(deserialize_with = "Option::deserialize")]
        n: Option<u8>,
    }
    refused_at(
        &echo!(v: Retyped),
        r#"{"v":{"n":1}}"#,
        "v.n must be a string; got integer `1`",
    );
    refused_at(
        &echo!(v: MadeRequired),
        r#"{"v":{}}"#,
        "v is not accepted (missing field `n`)",
    );
}

#[test]
fn a_type_that_swallows_errors_is_still_required() {
    #[derive(Debug, JsonSchema)]
    struct Forgiving(u8);
    impl<'de> Deserialize<'de> for Forgiving {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            Ok(Self(u8::deserialize(deserializer).unwrap_or_default()))
        }
    }
    refused_at(&echo!(v: Forgiving), "{}", "v is missing");
    refused_at(&echo!(v: Forgiving), r#"{"v":"x"}"#, "v must be an integer");
}

#[test]
fn a_skipped_required_field_gives_a_problem_with_a_path() {
    #[derive(Debug, Deserialize, JsonSchema)]
    struct Skips {
        #[schemars(skip)]
        n: u8,
    }
    refused_at(
        &echo!(v: Vec<Skips>),
        r#"{"v":[{}]}"#,
        "v[0] is not accepted (missing field `n`)",
    );
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(tag = "kind")]
enum Tagged {
    Unit,
    Sized {
        #[schemars(range(max = 5))]
        n: u8,
    },
}

#[test]
fn flatten_with_deny_unknown_fields_gives_a_problem_with_a_path() {
    #[derive(Debug, Deserialize, JsonSchema)]
    #[serde(deny_unknown_fields)]
    struct Outer {
        #[serde(flatten)]
        inner: Tagged,
    }
    refused_at(
        &echo!(v: Outer),
        r#"{"v":{"kind":"Unit"}}"#,
        "v is not accepted (unknown field `kind`",
    );
}

#[test]
fn map_keys_are_checked() {
    let catalog = echo!(map: BTreeMap<u8, bool>);
    let outcome = call(&catalog, r#"{"map":{"7":true}}"#);
    assert_eq!(outcome.to_text(), "{7: true}");
    refused_at(
        &catalog,
        r#"{"map":{"x":true}}"#,
        "map.x is not an allowed key; keys must match ^[0-9]+$",
    );
    refused_at(
        &catalog,
        r#"{"map":{"1":true,"1":false}}"#,
        "map.1 is repeated",
    );
    let found = problems(&call(&catalog, r#"{"map":{"300":true}}"#));
    assert!(found[0].starts_with("map"), "{found:?}");
    assert!(
        found[0].contains("must be an integer from 0 to 255"),
        "{found:?}"
    );
}

#[test]
fn a_parser_stricter_than_its_format_gives_a_problem_with_a_path() {
    refused_at(
        &echo!(links: Vec<url::Url>),
        r#"{"links":["http://"]}"#,
        "links[0] is not accepted (empty host",
    );
    refused_at(
        &echo!(wait: jiff::SignedDuration),
        r#"{"wait":"P1D"}"#,
        "wait is not accepted",
    );
}

#[test]
fn schemars_own_formats_become_patterns() {
    let catalog =
        echo!(a: chrono::NaiveDateTime, b: jiff::civil::Time, c: jiff::Zoned, d: std::net::IpAddr);
    let published = schema(&catalog).to_string();
    assert!(!published.contains("partial"));
    assert!(!published.contains("zoned"));
    let valid = concat!(
        r#"{"a":"2030-01-02T03:04:05","b":"03:04:05","#,
        r#""c":"2030-01-02T03:04:05+00:00[UTC]","d":"::1"}"#,
    );
    assert!(call(&catalog, valid).is_ok());
    let invalid = r#"{"a":"2030-01-02","b":"3pm","c":"2030-01-02T03:04:05Z","d":"x"}"#;
    assert_eq!(problems(&call(&catalog, invalid)).len(), 4);
}

#[test]
fn an_alias_does_not_slip_past_the_constraints() {
    #[derive(Debug, Deserialize, JsonSchema)]
    struct Aliased {
        #[serde(alias = "zz", default)]
        #[schemars(range(max = 5))]
        amount: u8,
    }
    refused_at(
        &echo!(v: Aliased),
        r#"{"v":{"zz":9}}"#,
        "v.zz is not a known key",
    );
}

#[test]
fn forms_that_only_serde_takes_are_refused() {
    #[derive(Debug, Deserialize, JsonSchema)]
    struct Point {
        x: u8,
    }
    #[derive(Debug, Deserialize, JsonSchema)]
    enum Letter {
        A,
        #[serde(other)]
        Other,
    }
    refused_at(
        &echo!(v: Point),
        r#"{"v":[1]}"#,
        r#"v must be an object with "x""#,
    );
    refused_at(
        &echo!(v: Tagged),
        r#"{"v":["Sized",9]}"#,
        "v must be an object",
    );
    refused_at(
        &echo!(v: Tagged),
        r#"{"v":{"kind":"Unit","n":1}}"#,
        "v.n is not a known key",
    );
    refused_at(
        &echo!(v: Letter),
        r#"{"v":{"A":null}}"#,
        r#"v must be one of "A", "Other""#,
    );
    refused_at(
        &echo!(v: Letter),
        r#"{"v":"Z"}"#,
        r#"v must be one of "A", "Other""#,
    );
    refused_at(
        &echo!(v: BTreeSet<u8>),
        r#"{"v":[1,2,1.0]}"#,
        "v[2] repeats item 0",
    );
    refused_at(
        &echo!(v: chrono::NaiveDate),
        r#"{"v":"2026-1-5"}"#,
        "v must be a real date",
    );
    refused_at(
        &echo!(v: uuid::Uuid),
        r#"{"v":"123e4567e89b42d3a456426614174000"}"#,
        "v must be a UUID with hyphens",
    );
}

#[test]
fn a_flattened_option_is_checked() {
    #[derive(Debug, Deserialize, JsonSchema)]
    struct Page {
        size: u8,
    }
    #[derive(Debug, Deserialize, JsonSchema)]
    struct Query {
        #[serde(flatten)]
        page: Option<Page>,
        #[serde(flatten)]
        kind: Option<Tagged>,
    }
    let catalog = echo!(q: Query);
    let outcome = call(&catalog, r#"{"q":{}}"#);
    assert_eq!(outcome.to_text(), "Query { page: None, kind: None }");
    assert_eq!(
        call(&catalog, r#"{"q":{"size":1,"kind":"Sized","n":2}}"#).to_text(),
        "Query { page: Some(Page { size: 1 }), kind: Some(Sized { n: 2 }) }"
    );
    refused_at(&catalog, r#"{"q":{"size":"big"}}"#, "q");
    refused_at(
        &catalog,
        r#"{"q":{"kind":"Sized","n":9}}"#,
        "q.n must be at most 5",
    );
}

#[test]
fn closing_objects_keeps_flattened_enums_and_maps_working() {
    #[derive(Debug, Deserialize, JsonSchema)]
    enum Contact {
        Phone(String),
        Mail(String),
    }
    #[derive(Debug, Deserialize, JsonSchema)]
    struct Both {
        id: u8,
        #[serde(flatten)]
        kind: Tagged,
        #[serde(flatten)]
        contact: Contact,
    }
    #[derive(Debug, Deserialize, JsonSchema)]
    struct Open {
        id: u8,
        #[serde(flatten)]
        rest: BTreeMap<String, bool>,
    }
    let catalog = echo!(v: Both);
    let valid = r#"{"v":{"id":1,"kind":"Sized","n":1,"Mail":"x"}}"#;
    assert!(call(&catalog, valid).is_ok());
    refused_at(
        &catalog,
        r#"{"v":{"id":1,"kind":"Unit","Mail":"x","zzz":1}}"#,
        "v.zzz is not a known key",
    );
    assert!(call(&echo!(v: Open), r#"{"v":{"id":1,"any":true}}"#).is_ok());
    refused_at(
        &echo!(v: Open),
        r#"{"v":{"id":1,"any":3}}"#,
        "v.any must be true or false",
    );
}

#[test]
fn length_on_a_newtype_is_kept() {
    #[derive(Debug, Deserialize, JsonSchema)]
    struct Name(String);
    #[derive(Debug, Deserialize, JsonSchema)]
    struct Person {
        #[schemars(length(max = 3))]
        name: Name,
    }
    refused_at(
        &echo!(v: Person),
        r#"{"v":{"name":"Anna"}}"#,
        "v.name must have at most 3",
    );
    refused_at(
        &echo!(#[arg(length(max = 3))] v: Name),
        r#"{"v":"Anna"}"#,
        "v must have at most 3",
    );
}

#[test]
fn what_the_macro_cannot_see_fails_the_build() {
    #[derive(Debug, Deserialize, JsonSchema)]
    struct Count(u8);
    #[derive(Debug, Deserialize, JsonSchema)]
    struct BadDefault {
        #[serde(default)]
        #[schemars(range(min = 1))]
        n: u8,
    }
    #[derive(Debug, Deserialize, JsonSchema)]
    struct EmptyRange(#[schemars(range(min = 5, max = 1))] u8);
    #[derive(Debug, Deserialize, JsonSchema)]
    struct Unenforced {
        #[schemars(extend("contains" = {"const": 1}))]
        list: Vec<u8>,
    }
    const LOOKAHEAD: &str = "(?=a)";
    for (built, reason) in [
        (
            try_echo!(#[arg(length(max = 3))] v: Count),
            "at `v`: `length` is for strings, lists and maps",
        ),
        (
            try_echo!(#[arg(range(max = 300))] v: Count),
            "at `v`: the type cannot hold the bound 300",
        ),
        (
            try_echo!(v: BadDefault),
            "at `v.n`: the default 0 breaks its own constraints",
        ),
        (
            try_echo!(#[arg(range(max = 5), default = 3 + 4)] v: u8),
            "at `v`: the default 7 breaks its own constraints",
        ),
        (
            try_echo!(#[arg(default = "soon")] v: jiff::civil::Date),
            "at `v`: the type does not accept the default or example \"soon\"",
        ),
        (try_echo!(v: EmptyRange), "at `v`: no value fits"),
        (
            try_echo!(v: Vec<Unenforced>),
            "at `v[].list`: the keyword `contains` is not enforced",
        ),
        (
            try_echo!(#[arg(pattern(LOOKAHEAD))] v: String),
            "at `v`: `pattern`: the pattern does not parse",
        ),
    ] {
        let error = built.unwrap_err().to_string();
        assert!(
            error.starts_with(&format!("tool `echo`: {reason}")),
            "{error}"
        );
    }
}

#[test]
fn an_untagged_enum_that_serde_would_misread_fails_the_build() {
    #[derive(Debug, Deserialize, JsonSchema)]
    #[serde(untagged)]
    enum Shadowed {
        Small {
            #[schemars(range(max = 5))]
            n: u8,
        },
        Large {
            n: u8,
            reason: String,
        },
    }
    #[derive(Debug, Deserialize, JsonSchema)]
    #[serde(untagged)]
    enum Ordered {
        Large { n: u8, reason: String },
        Small { n: u8 },
    }
    let error = try_echo!(v: Shadowed).unwrap_err();
    assert!(
        error
            .to_string()
            .contains("input for variant 2 of this untagged enum as variant 1")
    );
    let outcome = call(&echo!(v: Ordered), r#"{"v":{"n":1}}"#);
    assert_eq!(outcome.to_text(), "Small { n: 1 }");
}

#[test]
fn not_length_and_digits_mean_what_json_schema_says() {
    refused_at(&echo!(n: NonZeroI32), r#"{"n":0}"#, "n must not be 0");
    let catalog = echo!(#[arg(length(equal = 3))] city: String);
    assert!(call(&catalog, r#"{"city":"São"}"#).is_ok());
    let catalog = echo!(#[arg(pattern(r"^\d[\w.]$"))] code: String);
    assert_eq!(
        schema(&catalog)["properties"]["code"]["pattern"],
        "^[0-9][0-9A-Za-z_.]$"
    );
    refused_at(&catalog, r#"{"code":"٣a"}"#, "code must match");
}

#[test]
fn output_schemas_follow_what_is_serialised() {
    #[derive(Serialize, JsonSchema)]
    struct Report {
        #[serde(rename(serialize = "out"))]
        field: u8,
        #[serde(skip_serializing_if = "Option::is_none")]
        sometimes: Option<u8>,
        always: Option<bool>,
    }
    /// Reports.
    #[tool]
    fn report() -> Report {
        Report {
            field: 1,
            sometimes: None,
            always: None,
        }
    }
    let catalog = catalog![report].unwrap();
    let output = catalog.tool("report").unwrap().output_schema().unwrap();
    assert_eq!(output.to_json()["required"], json!(["out", "always"]));
    let result = call(&catalog, "").output().unwrap().to_json();
    assert_eq!(output.problems(&result), []);
}
