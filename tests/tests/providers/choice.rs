//! Tool choice, as sent and as enforced.

use serde_json::{Value, json};
use tool_runtime::provider::{Api, Choice, Provider};
use tool_runtime::{Call, Catalog, catalog, tool};
use tool_tests::code;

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

fn sent(provider: &Provider, choice: Choice) -> (Value, Option<String>) {
    let (turn, mut request) = (
        provider.turn(&both(), choice).unwrap(),
        json!({"generation_config": {"seed": 1}}),
    );
    turn.apply(&mut request);
    assert_eq!(request["generation_config"]["seed"], 1);
    (request, turn.instruction())
}

#[test]
fn each_api_gets_each_choice_in_its_own_shape() {
    for (api, pointer, expected) in [
        (
            Api::Anthropic,
            "/tool_choice",
            json!([{"type": "auto"}, {"type": "any"}, {"type": "tool", "name": "two"}, {"type": "none"}]),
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
            json!([{"mode": "AUTO"}, {"mode": "ANY"}, {"mode": "ANY", "allowedFunctionNames": ["two"]}, {"mode": "NONE"}]),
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
        let all = [Choice::Auto, Choice::Any, named(), Choice::None]
            .map(|choice| sent(&Provider::new(api).with_model("claude-opus-5"), choice));
        assert_eq!(
            all.iter()
                .map(|(request, _)| request.pointer(pointer).cloned())
                .collect::<Value>(),
            expected,
            "{api}"
        );
        assert!(all.iter().all(|(_, instruction)| instruction.is_none()));
    }
    let serial = |api: Api| sent(&Provider::new(api).with_parallel_calls(false), Choice::Auto);
    assert_eq!(
        serial(Api::Anthropic).0["tool_choice"]["disable_parallel_tool_use"],
        true
    );
    assert_eq!(serial(Api::OpenAiChat).0["parallel_tool_calls"], false);
    assert_eq!(
        serial(Api::Gemini).1.unwrap(),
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
        Provider::new(Api::Anthropic).with_forced_choice(false),
    ] {
        assert_eq!(
            sent(&provider, named()),
            (
                sent(&provider, Choice::Auto).0,
                Some("Reply with a call to the tool two.".into())
            )
        );
    }
    assert_eq!(sent(&listed.with_forced_choice(true), named()).1, None);
    assert!(
        sent(
            &Provider::new(Api::Bedrock).with_model("nova"),
            Choice::None
        )
        .1
        .is_some()
    );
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
    assert!(
        Provider::new(Api::OpenAiChat)
            .with_model("gpt-6-astra")
            .turn(&both(), Choice::Auto)
            .is_err()
    );
}

#[test]
fn the_choice_is_enforced_whatever_was_sent() {
    let (session, calls) = (
        both().bind(()).session(),
        ["one", "two", "two"].map(|name| Call::new("", name, "")),
    );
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
        assert_eq!(
            pollster::block_on(turn.run(&session, &calls))
                .iter()
                .map(code)
                .collect::<Vec<_>>(),
            expected
        );
    }
}
