//! Prints a whole request for each API, catalog and tool choice, for `interop/providers.py` to
//! judge.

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
    let session = catalog![draw].unwrap().bind(()).session();
    let outcomes: Vec<Outcome> = pollster::block_on(session.batch(reply.calls()));

    let mut items = vec![api.user_message("Draw.")];
    items.extend_from_slice(reply.history());
    items.extend(api.results(reply.calls(), &outcomes));
    items
}

const MODEL: &str = "claude-opus-5";

fn request_without_tools(api: Api) -> Value {
    let items = conversation(api);
    match api {
        Api::Anthropic => json!({"model": MODEL, "max_tokens": 100, "messages": items}),
        Api::OpenAiResponses | Api::GeminiInteractions => json!({"model": MODEL, "input": items}),
        Api::Gemini => json!({"contents": items}),
        Api::Bedrock => json!({"modelId": MODEL, "messages": items}),
        _ => json!({"model": MODEL, "messages": items}),
    }
}

fn print<S>(catalog: &Catalog<S>) {
    let first = catalog.tools().next().unwrap().name();
    for &api in Api::ALL {
        for strict in [false, true] {
            let provider = Provider::new(api)
                .with_model(MODEL)
                .with_strict(strict)
                .with_parallel_calls(!strict);
            for choice in [
                Choice::Auto,
                Choice::Any,
                Choice::Tool(first.to_owned()),
                Choice::None,
            ] {
                let mut request = request_without_tools(api);
                provider.turn(catalog, choice).unwrap().apply(&mut request);
                println!("{}", json!({"api": api.to_string(), "request": request}));
            }
        }
    }
}

fn main() {
    print(&catalog![draw].unwrap());
    print(&support::catalog().unwrap());
    print(&research::catalog().unwrap());
}
