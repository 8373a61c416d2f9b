//! A type that no call could fill fails the build.
#![expect(dead_code, reason = "the fields are read through `Debug`")]

use std::collections::{BTreeMap, HashMap};

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use tool_tests::{call, echo, try_echo};

use crate::core::lost_values::{Beside, Holds, Tagged, Untagged, assert_not_built};

type Seats = BTreeMap<u32, String>;

#[test]
fn integer_keys_that_serde_cannot_read_fail_the_build() {
    const REASON: &str = "serde cannot read a map with integer keys";
    assert_not_built(try_echo!(v: Beside<Seats>), "v", REASON);
    assert_not_built(try_echo!(v: Beside<Holds<Seats>>), "v.value", REASON);
    assert_not_built(
        try_echo!(v: Beside<Option<Holds<Seats>>>),
        "v.value",
        REASON,
    );
    assert_not_built(try_echo!(v: Tagged<Seats>), "v.value", REASON);
    assert_not_built(
        try_echo!(v: Tagged<Vec<HashMap<i8, bool>>>),
        "v.value[]",
        REASON,
    );
    assert_not_built(
        try_echo!(v: Beside<Tagged<Option<Seats>>>),
        "v.value",
        REASON,
    );
    assert_not_built(try_echo!(v: Untagged<Seats>), "v", REASON);
}

#[test]
fn wide_integers_that_serde_cannot_read_fail_the_build() {
    const REASON: &str = "serde cannot read a 128-bit integer";
    assert_not_built(try_echo!(v: Tagged<u128>), "v.value", REASON);
    assert_not_built(try_echo!(v: Tagged<[i128; 2]>), "v.value[]", REASON);
    assert_not_built(try_echo!(v: Beside<Holds<u128>>), "v.value", REASON);
    assert_not_built(try_echo!(v: Beside<Option<Holds<u128>>>), "v.value", REASON);
    assert_not_built(try_echo!(v: Untagged<u128>), "v", REASON);
}

#[test]
fn the_same_types_run_where_serde_reads_them_directly() {
    #[derive(Debug, Deserialize, JsonSchema)]
    enum External {
        Both(Seats, u128),
    }
    #[derive(Debug, Deserialize, JsonSchema)]
    #[serde(tag = "kind", content = "value")]
    enum Adjacent {
        Both(Seats, u128),
    }
    for (catalog, arguments) in [
        (echo!(v: External), r#"{"v":{"Both":[{"1":"a"},2]}}"#),
        (
            echo!(v: Adjacent),
            r#"{"v":{"kind":"Both","value":[{"1":"a"},2]}}"#,
        ),
        (
            echo!(#[arg(flatten)] v: Holds<(Seats, u128)>),
            r#"{"value":[{"1":"a"},2]}"#,
        ),
    ] {
        let text = call(&catalog, arguments).to_text();
        assert!(text.contains(r#"({1: "a"}, 2)"#), "{text}");
    }
}

#[test]
fn a_type_that_parses_its_own_keys_runs_in_a_tagged_enum() {
    fn parsed<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Seats, D::Error> {
        let mut seats = Seats::new();
        for (key, name) in BTreeMap::<String, String>::deserialize(deserializer)? {
            seats.insert(key.parse().map_err(serde::de::Error::custom)?, name);
        }
        Ok(seats)
    }
    #[derive(Debug, Deserialize, JsonSchema)]
    struct Parsed(#[serde(deserialize_with = "parsed")] Seats);

    let arguments = r#"{"v":{"kind":"Some","day":"2030-01-31","value":{"1":"a"}}}"#;
    let text = call(&echo!(v: Tagged<Parsed>), arguments).to_text();
    assert!(text.contains(r#"Parsed({1: "a"})"#), "{text}");
}
