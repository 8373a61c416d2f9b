//! `Patch` tells `null` from a value that was left out.
#![expect(dead_code, reason = "the fields are read through `Debug`")]

use schemars::JsonSchema;
use serde::Deserialize;
use tool_runtime::provider::{Api, Provider};
use tool_runtime::{Patch, catalog, rule, tool};
use tool_tests::{call, echo, schema, try_echo};

#[derive(Debug, Deserialize, JsonSchema)]
enum Colour {
    /// Like blood.
    Red,
    Blue,
}

#[derive(Debug, Deserialize, JsonSchema)]
struct Changes {
    /// The day.
    #[serde(default)]
    due: Patch<u8>,
}

#[test]
fn absent_null_and_a_value_are_three_things() {
    for catalog in [
        echo!(due: Patch<u8>),
        echo!(#[arg(flatten)] changes: Changes),
    ] {
        for (arguments, expected) in [
            ("{}", "Keep"),
            (r#"{"due": null}"#, "Clear"),
            (r#"{"due": 3}"#, "Set(3)"),
            (r#"{"due": "3"}"#, "Set(3)"),
        ] {
            let text = call(&catalog, arguments).to_text();
            assert!(text.contains(expected), "{arguments} gave {text}");
        }
    }
    let nested = echo!(all: Vec<Changes>);
    assert_eq!(
        call(&nested, r#"{"all": [{}, {"due": null}]}"#).to_text(),
        "[Changes { due: Keep }, Changes { due: Clear }]"
    );
    let of_an_enum = echo!(colour: Patch<Colour>);
    assert_eq!(call(&of_an_enum, r#"{"colour": null}"#).to_text(), "Clear");
    assert_eq!(
        call(&of_an_enum, r#"{"colour": "red"}"#).to_text(),
        "Set(Red)"
    );
}

#[test]
fn an_empty_string_is_taken_for_neither() {
    for arguments in [r#"{"due": ""}"#, r#"{"due": "null"}"#] {
        assert_eq!(
            call(&echo!(due: Patch<u8>), arguments).code(),
            "invalid_arguments"
        );
    }
}

#[test]
fn the_model_is_told_what_null_does() {
    assert_eq!(
        schema(&echo!(due: Patch<u8>))["properties"]["due"]["description"],
        "A value. Send null to clear it, or leave it out to keep it."
    );
}

#[test]
fn it_is_not_strict_where_null_stands_for_a_missing_value() {
    let catalog = echo!(changes: Changes);
    let notes = |api| Provider::new(api).with_strict(true).export(&catalog).notes;
    assert!(
        notes(Api::OpenAiChat)[0]
            .reason
            .contains("is cleared by null")
    );
    assert_eq!(notes(Api::Anthropic), []);
}

#[test]
fn a_field_that_could_not_be_left_out_does_not_build() {
    #[derive(Debug, Deserialize, JsonSchema)]
    struct Forgetful {
        due: Patch<u8>,
    }
    let error = try_echo!(changes: Forgetful).unwrap_err().to_string();
    assert!(error.contains("add `#[serde(default)]`"), "{error}");
}

#[test]
fn a_rule_sees_a_missing_field_as_kept() {
    /// The day is never cleared.
    #[rule]
    fn stays(due: &Patch<u8>) -> Result<(), String> {
        match due {
            Patch::Clear => Err("It must stay.".into()),
            _ => Ok(()),
        }
    }
    /// Updates.
    #[tool(rule(stays(due)))]
    fn update(#[arg(flatten)] _changes: Changes) {}

    let catalog = catalog![update].unwrap();
    assert!(call(&catalog, "{}").is_ok());
    assert!(!call(&catalog, r#"{"due": null}"#).is_ok());
}

#[test]
fn a_patch_is_still_one_in_a_snapshot() {
    use tool_runtime::tooling::{diff, load, snapshot};

    let catalog = tool_tests::echo!(v: Patch<u8>);
    let stored = load(&snapshot(&catalog)).unwrap().catalog;
    assert_eq!(diff(&stored, &catalog), []);
    let export = Provider::new(Api::OpenAiChat)
        .with_strict(true)
        .export(&stored);
    assert!(export.notes[0].reason.contains("cleared by null"));
}
