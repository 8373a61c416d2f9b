//! What the loop sends, and what it makes of the answers that are no plain reply.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};
use tool_runtime::agent::{Agent, Conversation, Endpoint, Stop};
use tool_runtime::provider::{Api, Provider, Quirk};
use tool_runtime::{Session, catalog, tool};
use tool_tests::model::{Ending, Model, Seen, reply, says, streamed};
use tool_tests::streams::sample_response;

pub type Runs = Arc<AtomicUsize>;

/// Draws a square.
#[tool]
fn draw(
    #[state] runs: &Runs,
    #[doc = "Its side."]
    #[arg(range(max = 9))]
    size: u8,
) -> u8 {
    runs.fetch_add(1, Ordering::SeqCst);
    size
}

pub fn drawing(runs: &Runs) -> Session {
    catalog![state: Runs; draw]
        .unwrap()
        .bind(runs.clone())
        .session()
}

fn chat_says(text: &str) -> Response {
    reply(&json!({"choices": [{"finish_reason": "stop", "message": {"content": text}}]}))
}

/// The first request that an endpoint makes.
async fn first_request(provider: Provider, change: impl FnOnce(Endpoint) -> Endpoint) -> Seen {
    let model = Model::start([]).await;
    let mut agent = Agent::new(change(model.endpoint(provider)), drawing(&Runs::default()))
        .with_system("Be brief.");
    agent.send("Go.").await.unwrap_err();
    model.seen().remove(0)
}

fn provider(api: Api, model: &str) -> Provider {
    Provider::new(api).with_model(model)
}

#[tokio::test]
async fn the_token_limit_is_the_models_own_and_goes_under_the_name_that_it_reads() {
    let limits = |seen: Seen| {
        let fields = seen.body.as_object().unwrap().iter();
        let limits = fields.filter(|(name, _)| name.starts_with("max_"));
        limits
            .map(|(name, value)| format!("{name}={value}"))
            .collect::<Vec<_>>()
            .join(" ")
    };
    let plain: fn(Endpoint) -> Endpoint = |endpoint| endpoint;
    let limited: fn(Endpoint) -> Endpoint = |endpoint| endpoint.with_max_tokens(9);
    let chat = |model: &str| provider(Api::OpenAiChat, model);
    for (provider, change, expected) in [
        (
            provider(Api::Anthropic, "claude-opus-5"),
            plain,
            "max_tokens=21333",
        ),
        (
            provider(Api::Anthropic, "claude-opus-5"),
            |endpoint| endpoint.with_streaming(true),
            "max_tokens=128000",
        ),
        (
            provider(Api::Anthropic, "unlisted"),
            plain,
            "max_tokens=4096",
        ),
        (provider(Api::OpenAiResponses, "gpt-5.5"), plain, ""),
        (chat("gpt-5.5"), plain, ""),
        (chat("gpt-5.5"), limited, "max_completion_tokens=9"),
        (chat("devstral-small"), limited, "max_tokens=9"),
        (
            chat("any").with_quirk(Quirk::OldTokenField, true),
            limited,
            "max_tokens=9",
        ),
        (
            chat("any"),
            |endpoint| endpoint.with_max_tokens(9).with_field("max_tokens", 5),
            "max_tokens=5",
        ),
    ] {
        assert_eq!(limits(first_request(provider, change).await), expected);
    }
}

#[tokio::test]
async fn any_field_or_header_can_be_set_or_removed() {
    let seen = first_request(provider(Api::Anthropic, "any"), |endpoint| {
        endpoint
            .with_field(
                "tools",
                json!([{"type": "web_search_20250305", "name": "web_search"}]),
            )
            .with_field("tool_choice", json!({"type": "any"}))
            .without_field("max_tokens")
            .with_header("Anthropic-Beta", "one")
            .without_header("anthropic-version")
    })
    .await;
    assert_eq!(seen.body["tools"][0]["name"], "web_search");
    assert_eq!(seen.body["tools"][1]["name"], "draw");
    assert_eq!(seen.body["tool_choice"], json!({"type": "any"}));
    assert_eq!(seen.body.get("max_tokens"), None);
    assert_eq!(seen.headers["anthropic-beta"], "one");
    assert_eq!(seen.headers.get("anthropic-version"), None);
}

#[tokio::test]
async fn a_field_does_not_undo_a_choice_that_the_loop_forces() {
    let model = Model::start([]).await;
    let endpoint = model
        .endpoint(provider(Api::OpenAiChat, "any"))
        .with_field("tool_choice", "auto");
    let mut agent = Agent::new(endpoint, drawing(&Runs::default()));
    agent.conclude("Sum up.").await.unwrap_err();
    assert_eq!(model.seen()[0].body["tool_choice"], "none");
}

#[tokio::test]
async fn a_header_is_kept_secret_and_stays_one_header() {
    let model =
        Model::start([(StatusCode::UNAUTHORIZED, "bad key azure-secret").into_response()]).await;
    for value in ["azure-secret", "azure-secret\r\nx-other: 1"] {
        let endpoint = model.endpoint(provider(Api::OpenAiChat, "any"));
        let endpoint = endpoint
            .with_base_url(format!("{}/openai/?api-version=1", model.url))
            .with_header("api-key", value);
        let error = Agent::new(endpoint, drawing(&Runs::default()))
            .send("Go.")
            .await
            .unwrap_err();
        assert!(!format!("{error} {error:?}").contains("azure-secret"));
    }
    let [seen] = &model.seen()[..] else {
        panic!("one request")
    };
    assert_eq!(
        (&*seen.path, &*seen.query),
        ("/openai/chat/completions", "api-version=1")
    );
}

#[tokio::test]
async fn gemini_and_ollama_get_their_own_paths_and_fields() {
    let seen = first_request(provider(Api::Gemini, "models/gemini-3-pro"), |endpoint| {
        endpoint
            .with_key("k")
            .with_max_tokens(9)
            .with_field("generationConfig", json!({"temperature": 0}))
    })
    .await;
    assert_eq!(seen.path, "/v1beta/models/gemini-3-pro:generateContent");
    assert_eq!(seen.headers["x-goog-api-key"], "k");
    assert_eq!(
        seen.body["systemInstruction"]["parts"][0]["text"],
        "Be brief."
    );
    assert_eq!(
        seen.body["generationConfig"],
        json!({"maxOutputTokens": 9, "temperature": 0})
    );

    let seen = first_request(provider(Api::Gemini, "../a?b"), |endpoint| {
        endpoint.with_streaming(true)
    })
    .await;
    assert_eq!(
        (&*seen.path, &*seen.query),
        ("/v1beta/models/..%2Fa%3Fb:streamGenerateContent", "alt=sse")
    );

    let seen = first_request(provider(Api::Ollama, "any"), |endpoint| {
        endpoint.with_max_tokens(9)
    })
    .await;
    assert_eq!(seen.path, "/api/chat");
    assert_eq!(seen.body["stream"], false);
    assert_eq!(seen.body["options"]["num_predict"], 9);
}

#[tokio::test]
async fn what_the_vendors_sdks_retry_is_retried() {
    let with = |status: u16, name: &'static str, value: &'static str| {
        (StatusCode::from_u16(status).unwrap(), [(name, value)]).into_response()
    };
    for (failure, is_retried) in [
        (StatusCode::REQUEST_TIMEOUT.into_response(), true),
        (StatusCode::CONFLICT.into_response(), true),
        (with(400, "x-should-retry", "true"), true),
        (with(500, "x-should-retry", "false"), false),
        (with(429, "retry-after-ms", "1"), true),
        (with(429, "retry-after-ms", "3600000"), false),
        (streamed(b"{", Ending::Dropped), true),
    ] {
        let model = Model::start([failure, says("Done.")]).await;
        let mut agent = Agent::new(
            model.endpoint(provider(Api::Anthropic, "any")),
            drawing(&Runs::default()),
        );
        assert_eq!(agent.send("Go.").await.is_ok(), is_retried);
    }
}

fn groq_error(generated: &str) -> Value {
    json!({"error": {"message": "Failed.", "code": "tool_use_failed", "failed_generation": generated}})
}

#[tokio::test]
async fn a_call_that_the_server_refused_is_taught_and_never_runs() {
    for (error, lesson) in [
        (
            groq_error(r#"{"name": "draw", "arguments": {"size": 99}}"#),
            "must be at most 9",
        ),
        (
            groq_error(r#"{"name": "drow", "arguments": {}}"#),
            "unknown_tool",
        ),
        (
            groq_error(r#"{"name": "draw", "arguments": {"size": "2"}}"#),
            "does not match",
        ),
        (groq_error("<function=draw>{"), "could not be read"),
        (
            json!({"error": {"message": "error parsing tool call: raw='{'"}}),
            "could not be read",
        ),
    ] {
        let refusal = || (StatusCode::BAD_REQUEST, error.to_string()).into_response();
        let model = Model::start([refusal(), chat_says("Sorry."), refusal(), refusal()]).await;
        let runs = Runs::default();
        let mut agent = Agent::new(
            model.endpoint(provider(Api::OpenAiChat, "any")),
            drawing(&runs),
        );
        assert_eq!(
            agent.send("Go.").await.unwrap(),
            Stop::Answer("Sorry.".into())
        );
        let second = model.seen()[1].body["messages"].to_string();
        assert!(second.contains(lesson), "{second}");
        let stop = agent.send("Again.").await.unwrap();
        assert!(
            matches!(stop, Stop::Repeating(_) | Stop::Incomplete(_)),
            "{stop:?}"
        );
        assert_eq!(runs.load(Ordering::SeqCst), 0);
    }
}

#[tokio::test]
async fn a_loop_of_ones_own_gets_the_same_lesson() {
    let mut conversation =
        Conversation::new(Provider::new(Api::OpenAiChat), drawing(&Runs::default()));
    conversation.say("Go.").await;
    conversation.step().await.unwrap();
    assert!(conversation.fall_back(
        400,
        &groq_error(r#"{"name": "draw", "arguments": {}}"#).to_string()
    ));
    conversation.step().await.unwrap();
    assert!(
        conversation.history()[2]["content"]
            .as_str()
            .unwrap()
            .contains("is missing")
    );
}

#[tokio::test]
async fn a_paused_turn_goes_on_and_usage_is_summed_and_saved() {
    let searching =
        json!([{"type": "server_tool_use", "id": "s", "name": "web_search", "input": {}}]);
    let usage = json!({"input_tokens": 1, "cache_creation_input_tokens": 4, "output_tokens": 2});
    let paused = reply(&json!({"stop_reason": "pause_turn", "content": searching, "usage": usage}));
    let model = Model::start([
        paused,
        reply(&sample_response(Api::Anthropic)),
        says("Done."),
    ])
    .await;
    let endpoint = model.endpoint(provider(Api::Anthropic, "any"));
    let dispatcher = catalog![state: Runs; draw].unwrap().bind(Runs::default());
    let mut agent = Agent::new(endpoint.clone(), dispatcher.session());
    assert_eq!(
        agent.send("Go.").await.unwrap(),
        Stop::Answer("Done.".into())
    );
    assert_eq!(
        model.seen()[1].body["messages"][1],
        json!({"role": "assistant", "content": searching})
    );

    let restored = Agent::restore(endpoint, &dispatcher, &agent.save().await.unwrap())
        .await
        .unwrap();
    assert_eq!(
        restored.usage().to_string(),
        "105 in (80 cached, 4 written to the cache), 32 out"
    );
}

#[tokio::test]
async fn a_reply_that_uses_its_last_token_is_complete_unless_the_server_hides_a_cut() {
    for (is_llama_cpp, expected_runs) in [(false, 1), (true, 0)] {
        let api = Api::OpenAiResponses;
        let model = Model::start([reply(&sample_response(api))]).await;
        let endpoint = model
            .endpoint(provider(api, "any").with_llama_cpp(is_llama_cpp))
            .with_max_tokens(30);
        let runs = Runs::default();
        Agent::new(endpoint, drawing(&runs))
            .with_max_steps(1)
            .send("Go.")
            .await
            .unwrap();
        assert_eq!(runs.load(Ordering::SeqCst), expected_runs);
    }
}
