//! No schema panics the parser or what reads the tree. The input is `[schema, value]`.
#![no_main]

use serde_json::{Value, json};
use tool_runtime::Schema;
use tool_runtime::provider::{Api, Provider, to_markdown};
use tool_runtime::tooling::{Lint, diff, load};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok((schema, value)) = serde_json::from_str::<(Value, Value)>(text) else {
        return;
    };
    if let Ok(parsed) = Schema::parse(&schema) {
        let verdict = parsed.problems(&value);
        if let Ok(published) = Schema::parse(&parsed.to_json()) {
            let again = published.problems(&value);
            let gave_up = verdict
                .iter()
                .chain(&again)
                .any(|problem| problem.message() == "is too intricate to check");
            assert!(
                gave_up || verdict.is_empty() == again.is_empty(),
                "publishing changed the verdict"
            );
        }
    }
    let Ok(loaded) = load(&json!([{"name": "t", "inputSchema": schema}]).to_string()) else {
        return;
    };
    let catalog = loaded.catalog;
    let outcome = catalog
        .bind(())
        .session()
        .call_blocking("t", &value.to_string());
    assert!(
        outcome
            .error()
            .is_none_or(|error| error.code() != "internal_error")
    );
    for api in [Api::Anthropic, Api::OpenAiChat, Api::Ollama] {
        Provider::new(api).with_strict(true).export(&catalog);
    }
    let _ = (
        Lint::new().run(&catalog),
        diff(&catalog, &catalog),
        to_markdown(&catalog),
    );
});
