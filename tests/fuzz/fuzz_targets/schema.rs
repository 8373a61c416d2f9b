//! No schema panics the parser or what reads the tree. The input is `[schema, value]`.
#![no_main]

use serde_json::{Value, json};
use tool_runtime::provider::{Api, Provider, to_markdown};
use tool_runtime::tooling::{Lint, diff, load};
use tool_runtime::{Problem, Schema};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok((schema, value)) = serde_json::from_str::<(Value, Value)>(text) else {
        return;
    };
    publishing_keeps_the_verdict(&schema, &value);
    a_tool_with_the_schema_works(&schema, &value);
});

fn publishing_keeps_the_verdict(schema: &Value, value: &Value) {
    let Ok(parsed) = Schema::parse(schema) else {
        return;
    };
    let before = parsed.problems(value);
    let Ok(published) = Schema::parse(&parsed.to_json()) else {
        return;
    };
    let after = published.problems(value);
    // A check that ran out of steps has no verdict to compare.
    if gave_up(&before) || gave_up(&after) {
        return;
    }
    assert_eq!(
        before.is_empty(),
        after.is_empty(),
        "publishing changed the verdict"
    );
}

fn gave_up(problems: &[Problem]) -> bool {
    problems
        .iter()
        .any(|problem| problem.message() == "is too intricate to check")
}

fn a_tool_with_the_schema_works(schema: &Value, value: &Value) {
    let Ok(loaded) = load(&json!([{"name": "t", "inputSchema": schema}]).to_string()) else {
        return;
    };
    let catalog = loaded.catalog;
    let session = catalog.bind(()).session();
    let outcome = session.call_blocking("t", &value.to_string());
    if let Some(error) = outcome.error() {
        assert_ne!(error.code(), "internal_error");
    }
    for api in [Api::Anthropic, Api::OpenAiChat, Api::Ollama] {
        Provider::new(api).with_strict(true).export(&catalog);
    }
    let _ = Lint::new().run(&catalog);
    let _ = diff(&catalog, &catalog);
    let _ = to_markdown(&catalog);
}
