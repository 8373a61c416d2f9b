//! A body gets what was sent, or the catalog or the call is refused.
#![expect(dead_code, reason = "the fields are read through `Debug`")]

use bigdecimal::BigDecimal;
use schemars::JsonSchema;
use serde::Deserialize;
use tool_runtime::{Catalog, CatalogError, CatalogErrorKind, Patch};
use tool_tests::{call, echo, problems, schema, try_echo};

#[track_caller]
pub fn assert_not_built(built: Result<Catalog, CatalogError>, place: &str, reason: &str) {
    let error = built.unwrap_err();
    assert_eq!(error.kind(), CatalogErrorKind::InvalidSchema);
    let start = format!("tool `echo`: at `{place}`: {reason}");
    assert!(error.to_string().starts_with(&start), "{error}");
}

/// Flattens `T` beside fields that serde checks before it.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Beside<T> {
    id: uuid::Uuid,
    corner: (u8, bool),
    #[serde(flatten)]
    inner: T,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(tag = "kind")]
pub enum Tagged<T> {
    Nothing,
    Some { day: chrono::NaiveDate, value: T },
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Untagged<T> {
    Flag(bool),
    Some(T),
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Holds<T> {
    value: T,
}

#[test]
fn a_patch_in_an_option_fails_the_build() {
    #[derive(Debug, Deserialize, JsonSchema)]
    struct Due(Patch<u8>);

    const REASON: &str = "the `Option` would take the `null`";
    assert_not_built(try_echo!(v: Option<Patch<u8>>), "v", REASON);
    assert_not_built(try_echo!(v: Option<Box<Patch<Tagged<u8>>>>), "v", REASON);
    assert_not_built(try_echo!(v: Option<Due>), "v", REASON);
    assert_not_built(try_echo!(v: Patch<Patch<u8>>), "v", REASON);
    assert_not_built(
        try_echo!(v: Vec<Holds<Option<Patch<u8>>>>),
        "v[].value",
        REASON,
    );
    assert_not_built(
        try_echo!(#[arg(flatten)] v: Holds<Option<Patch<u8>>>),
        "v.value",
        REASON,
    );
    assert_eq!(
        call(&echo!(v: Patch<Option<u8>>), r#"{"v":null}"#).to_text(),
        "Clear"
    );
}

#[test]
fn a_flattened_option_that_could_be_half_filled_fails_the_build() {
    #[derive(Debug, Deserialize, JsonSchema)]
    struct Period {
        from: u8,
        to: u8,
    }
    #[derive(Debug, Deserialize, JsonSchema)]
    struct Page {
        is_last: Option<bool>,
        from: u8,
    }
    #[derive(Debug, Deserialize, JsonSchema)]
    struct Site {
        link: Option<url::Url>,
    }
    const REASON: &str = "serde would silently drop all of a flattened `Option`";
    assert_not_built(try_echo!(v: Beside<Option<Period>>), "v", REASON);
    assert_not_built(try_echo!(v: Beside<Option<Page>>), "v", REASON);
    assert_not_built(try_echo!(v: Beside<Option<Site>>), "v", REASON);
    assert_not_built(
        try_echo!(#[arg(flatten)] v: Beside<Option<Period>>),
        "v",
        REASON,
    );
    assert_not_built(
        try_echo!(v: Vec<Tagged<Beside<Option<Period>>>>),
        "v[].value",
        REASON,
    );
}

#[test]
fn a_flattened_type_that_loses_nothing_is_built() {
    #[derive(Debug, Default, Deserialize, JsonSchema)]
    struct Rows(u8);
    #[derive(Debug, Deserialize, JsonSchema)]
    struct Defaults {
        #[serde(default)]
        first: Rows,
        #[serde(default)]
        last: Rows,
        link: Option<url::Url>,
    }
    #[derive(Debug, Deserialize, JsonSchema)]
    struct Filter {
        from: Option<u8>,
        to: Option<u8>,
    }
    let sent = |members: &str| {
        let beside = r#""id":"123e4567-e89b-42d3-a456-426614174000","corner":[1,true]"#;
        format!(r#"{{"v":{{{beside},{members}}}}}"#)
    };
    let text = call(&echo!(v: Beside<Defaults>), &sent(r#""last":3"#)).to_text();
    assert!(text.contains("last: Rows(3)"), "{text}");
    let text = call(&echo!(v: Beside<Option<Filter>>), &sent(r#""to":3"#)).to_text();
    assert!(text.contains("to: Some(3)"), "{text}");
    let half_a_variant = sent(r#""kind":"Some","value":3"#);
    let outcome = call(&echo!(v: Beside<Option<Tagged<u8>>>), &half_a_variant);
    assert_eq!(outcome.code(), "invalid_arguments");
}

#[test]
fn a_big_decimal_never_goes_through_a_double() {
    #[derive(Debug, Deserialize, JsonSchema)]
    struct Tree {
        amount: Option<BigDecimal>,
        parts: Vec<Tree>,
    }
    let exact = format!("{:?}", "0.1".parse::<BigDecimal>().unwrap());
    for (catalog, sent) in [
        (echo!(v: BigDecimal), "N"),
        (echo!(v: Option<BigDecimal>), "N"),
        (echo!(v: Patch<BigDecimal>), "N"),
        (echo!(v: (u8, BigDecimal)), "[1,N]"),
        (echo!(v: Untagged<BigDecimal>), "N"),
        (
            echo!(v: Tagged<BigDecimal>),
            r#"{"kind":"Some","day":"2030-01-31","value":N}"#,
        ),
        (
            echo!(v: Beside<Holds<BigDecimal>>),
            r#"{"id":"123e4567-e89b-42d3-a456-426614174000","corner":[1,true],"value":N}"#,
        ),
        (
            echo!(v: Tree),
            r#"{"parts":[{"parts":[{"amount":N,"parts":[]}]}]}"#,
        ),
    ] {
        let arguments = |number| format!(r#"{{"v":{}}}"#, sent.replace('N', number));
        for number in ["0.1", r#""0.1""#] {
            let text = call(&catalog, &arguments(number)).to_text();
            assert!(text.contains(&exact), "{sent}: {text}");
        }
        let strict = catalog.bind(()).with_repair(false).session();
        let outcome = strict.call_blocking("echo", &arguments("0.1"));
        assert_eq!(outcome.code(), "invalid_arguments", "{sent}");
    }
}

#[test]
fn a_big_decimal_is_published_as_a_string_and_keeps_its_bounds() {
    let catalog = echo!(#[arg(range(max = 100))] v: BigDecimal);
    assert_eq!(schema(&catalog)["properties"]["v"]["type"], "string");
    assert_eq!(
        problems(&call(&catalog, r#"{"v":"100.1"}"#)),
        [r#"v must be at most 100; got "100.1""#]
    );
}

#[test]
fn a_number_that_may_have_been_rounded_does_not_become_a_big_decimal() {
    for rounded in ["0.10000000000000001", "12345678901234568"] {
        let outcome = call(&echo!(v: BigDecimal), &format!(r#"{{"v":{rounded}}}"#));
        assert_eq!(outcome.code(), "invalid_arguments", "{rounded}");
    }
}

#[test]
fn a_type_that_counts_on_its_pattern_is_built() {
    fn digits<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
        let text = String::deserialize(deserializer)?;
        assert!(text.parse::<u8>().is_ok());
        Ok(text)
    }
    #[derive(Debug, Deserialize, JsonSchema)]
    struct Order {
        #[serde(deserialize_with = "digits")]
        #[schemars(pattern("^[0-9]$"))]
        id: String,
        #[serde(flatten)]
        rest: Holds<String>,
    }
    assert!(call(&echo!(v: Order), r#"{"v":{"id":"1","value":"a"}}"#).is_ok());
}
