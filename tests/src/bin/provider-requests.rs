//! Prints a whole request for each API, catalog and tool choice, for `interop/providers.py` to judge.

use serde_json::{Value, json};
use tool_runtime::provider::{Api, Choice, Provider};
use tool_runtime::{Catalog, Content, Outcome, catalog, tool};

/// Draws a square.
#[tool]
fn draw(
    #[doc = "Its side."]
    #[arg(range(max = 9), example = 2)]
    size: u8,
) -> Vec<Content> {
    vec![
        Content::text(format!("size {size}")),
        Content::image("image/png", [1, 2, 3]),
    ]
}

/// A question, a reply with two calls, and their results: an image and a refusal.
fn conversation(api: Api) -> Vec<Value> {
    let replies: Value = serde_json::from_str(include_str!("../../replies.json")).unwrap();
    let reply = api.read(&replies[api.to_string()].to_string()).unwrap();
    let outcomes: Vec<Outcome> = pollster::block_on(
        catalog![draw]
            .unwrap()
            .bind(())
            .session()
            .batch(reply.calls()),
    );
    [
        vec![api.user_message("Draw.")],
        reply.history().to_vec(),
        api.results(reply.calls(), &outcomes),
    ]
    .concat()
}

fn print<S>(catalog: &Catalog<S>) {
    let first = catalog.tools().next().unwrap().name();
    for (&api, strict) in Api::ALL.iter().flat_map(|api| [(api, false), (api, true)]) {
        for choice in [
            Choice::Auto,
            Choice::Any,
            Choice::Tool(first.to_owned()),
            Choice::None,
        ] {
            let (items, model) = (conversation(api), "claude-opus-5");
            let mut request = match api {
                Api::Anthropic => json!({"model": model, "max_tokens": 100, "messages": items}),
                Api::OpenAiResponses | Api::GeminiInteractions => {
                    json!({"model": model, "input": items})
                }
                Api::Gemini => json!({"contents": items}),
                Api::Bedrock => json!({"modelId": model, "messages": items}),
                _ => json!({"model": model, "messages": items}),
            };
            Provider::new(api)
                .with_model(model)
                .with_strict(strict)
                .with_parallel_calls(!strict)
                .turn(catalog, choice)
                .unwrap()
                .apply(&mut request);
            println!("{}", json!({"api": api.to_string(), "request": request}));
        }
    }
}

fn main() {
    print(&catalog![draw].unwrap());
    print(&support::catalog().unwrap());
    print(&research::catalog().unwrap());
}
