//! Tool choice, as sent and as enforced.

use serde_json::{Value, json};
use tool_runtime::provider::{Api, Choice, Provider, Quirk};
use tool_runtime::{Call, Catalog, catalog, tool};

/// One.
#[tool]
fn one() {}

/// Two.
#[tool]
fn two() {}

fn both() -> Catalog {
    catalog![first: [one], second: [two]].unwrap()
}

fn named() -> Choice {
    Choice::Tool("two".into())
}

/// How a choice reaches the model.
struct Sent {
    request: Value,
    /// The words that stand in for what the request cannot say.
    instruction: Option<String>,
}

fn sent(provider: &Provider, choice: Choice) -> Sent {
    let turn = provider.turn(&both(), choice).unwrap();
    // A setting of the caller's, which the turn must leave in place.
    let mut request = json!({"generation_config": {"seed": 1}});
    turn.apply(&mut request);
    assert_eq!(request["generation_config"]["seed"], 1);
    Sent {
        request,
        instruction: turn.instruction(),
    }
}

#[test]
fn each_api_gets_each_choice_in_its_own_shape() {
    for (api, pointer, expected) in [
        (
            Api::Anthropic,
            "/tool_choice",
            json!([
                {"type": "auto"},
                {"type": "any"},
                {"type": "tool", "name": "two"},
                {"type": "none"}
            ]),
        ),
        (
            Api::OpenAiChat,
            "/tool_choice",
            json!(["auto", "required", {"type": "function", "function": {"name": "two"}}, "none"]),
        ),
        (
            Api::OpenAiResponses,
            "/tool_choice",
            json!(["auto", "required", {"type": "function", "name": "two"}, "none"]),
        ),
        (
            Api::Gemini,
            "/toolConfig/functionCallingConfig",
            json!([
                {"mode": "AUTO"},
                {"mode": "ANY"},
                {"mode": "ANY", "allowedFunctionNames": ["two"]},
                {"mode": "NONE"}
            ]),
        ),
        (
            Api::GeminiInteractions,
            "/generation_config/tool_choice",
            json!(["auto", "any", {"allowed_tools": {"mode": "any", "tools": ["two"]}}, "none"]),
        ),
        (
            Api::Bedrock,
            "/toolConfig/toolChoice",
            json!([{"auto": {}}, {"any": {}}, {"tool": {"name": "two"}}, null]),
        ),
    ] {
        let provider = Provider::new(api).with_model("claude-opus-5");
        let mut shapes = Vec::new();
        for choice in [Choice::Auto, Choice::Any, named(), Choice::None] {
            let Sent {
                request,
                instruction,
            } = sent(&provider, choice);
            assert_eq!(instruction, None, "{api}");
            shapes.push(request.pointer(pointer).cloned());
        }
        assert_eq!(json!(shapes), expected, "{api}");
    }
    let serial = |api: Api| sent(&Provider::new(api).with_parallel_calls(false), Choice::Auto);
    assert_eq!(
        serial(Api::Anthropic).request["tool_choice"]["disable_parallel_tool_use"],
        true
    );
    assert_eq!(
        serial(Api::OpenAiChat).request["parallel_tool_calls"],
        false
    );
    assert_eq!(
        serial(Api::Gemini).instruction.unwrap(),
        "Make at most one tool call in a reply."
    );
}

#[test]
fn a_choice_that_would_be_refused_or_ignored_becomes_an_instruction() {
    let listed = Provider::new(Api::Bedrock).with_model("us.anthropic.claude-opus-5-6-v1");
    for provider in [
        listed.clone(),
        Provider::new(Api::Ollama),
        Provider::new(Api::OpenAiChat).with_llama_cpp(true),
        Provider::new(Api::Anthropic).with_quirk(Quirk::NoForcedChoice, true),
    ] {
        let forced = sent(&provider, named());
        assert_eq!(forced.request, sent(&provider, Choice::Auto).request);
        assert_eq!(
            forced.instruction.unwrap(),
            "Reply with a call to the tool two."
        );
    }
    let overridden = listed.with_quirk(Quirk::NoForcedChoice, false);
    assert_eq!(sent(&overridden, named()).instruction, None);
    let nova = Provider::new(Api::Bedrock).with_model("nova");
    assert!(sent(&nova, Choice::None).instruction.is_some());
}

#[test]
fn what_would_fail_is_an_error_before_any_request() {
    let error = Provider::new(Api::Anthropic)
        .turn(&both().role("first").unwrap(), named())
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        r#"There is no tool called "two". Use one of: one."#
    );
    let provider = Provider::new(Api::OpenAiChat).with_model("gpt-6-astra");
    assert!(provider.turn(&both(), Choice::Auto).is_err());
}

#[test]
fn the_choice_is_enforced_whatever_was_sent() {
    let session = both().bind(()).session();
    let calls = ["one", "two", "two"].map(|name| Call::new("", name, ""));
    for (choice, parallel, expected) in [
        (Choice::Auto, true, ["ok", "ok", "ok"]),
        (Choice::Any, false, ["ok", "limit_reached", "limit_reached"]),
        (
            named(),
            false,
            ["precondition_failed", "ok", "limit_reached"],
        ),
        (Choice::None, true, ["precondition_failed"; 3]),
    ] {
        let turn = Provider::new(Api::Ollama)
            .with_parallel_calls(parallel)
            .turn(&both(), choice)
            .unwrap();
        let outcomes = pollster::block_on(turn.run(&session, &calls));
        let codes: Vec<&str> = outcomes.iter().map(|outcome| outcome.code()).collect();
        assert_eq!(codes, expected);
    }
}
