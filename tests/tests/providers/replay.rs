//! What a reply adds to the history is fit to be sent back, and odd replies are still read.

use serde_json::{Value, json};
use tool_runtime::provider::{Api, Finish, Reply};

fn read(api: Api, response: Value) -> Reply {
    api.read(&response.to_string()).unwrap()
}

fn chat(message: Value, finish_reason: Value) -> Reply {
    read(
        Api::OpenAiChat,
        json!({"choices": [{"message": message, "finish_reason": finish_reason}]}),
    )
}

#[test]
fn arguments_go_back_as_an_object_and_the_call_keeps_them_as_sent() {
    for (sent, replayed) in [
        (r#"{ "n": 1 }"#, json!({"n": 1})),
        ("", json!({})),
        ("null", json!({})),
        ("```json\n{\"n\": 1}\n```", json!({"n": 1})),
        (r#"{"n":1}{"n":1}"#, json!({"n": 1})),
        (r#""{\"n\":1}""#, json!({"n": 1})),
        (r#"{"n": 1,"#, json!({"malformed_arguments": r#"{"n": 1,"#})),
        ("[1]", json!({"malformed_arguments": "[1]"})),
    ] {
        let function = json!({"name": "t", "arguments": sent});
        let message =
            json!({"role": "assistant", "tool_calls": [{"id": "a", "function": function}]});
        let item = json!({"type": "function_call", "name": "t", "arguments": sent});
        let block = json!({"type": "tool_use", "name": "t", "input": sent});
        for (reply, pointer, is_text) in [
            (
                chat(message.clone(), json!("stop")),
                "/tool_calls/0/function/arguments",
                true,
            ),
            (
                read(
                    Api::OpenAiResponses,
                    json!({"status": "completed", "output": [item]}),
                ),
                "/arguments",
                true,
            ),
            (
                read(Api::Ollama, json!({"done": true, "message": message})),
                "/tool_calls/0/function/arguments",
                false,
            ),
            (
                read(
                    Api::Anthropic,
                    json!({"stop_reason": "tool_use", "content": [block]}),
                ),
                "/content/0/input",
                false,
            ),
        ] {
            assert_eq!(reply.calls()[0].arguments, sent);
            let mut arguments = reply.history()[0].pointer(pointer).unwrap().clone();
            if is_text {
                arguments = serde_json::from_str(arguments.as_str().unwrap()).unwrap();
            }
            assert_eq!(arguments, replayed, "{sent}");
        }
    }
}

#[test]
fn nothing_empty_goes_back() {
    let message = |content: Value| json!({"stopReason": "end_turn", "output": {"message": {"role": "assistant", "content": content}}});
    for reply in [
        read(Api::Bedrock, message(json!([]))),
        read(Api::Bedrock, message(json!([{"text": " "}]))),
        read(
            Api::Anthropic,
            json!({"stop_reason": "end_turn", "content": [{"type": "text", "text": ""}]}),
        ),
        read(
            Api::Gemini,
            json!({"candidates": [{"finishReason": "STOP", "content": {"role": "model"}}]}),
        ),
        read(
            Api::Ollama,
            json!({"done": true, "message": {"role": "assistant", "content": ""}}),
        ),
        chat(
            json!({"role": "assistant", "content": null, "tool_calls": []}),
            json!("stop"),
        ),
    ] {
        assert_eq!(reply.finish(), &Finish::Complete);
        assert!(reply.history().is_empty(), "{:?}", reply.history());
    }
    let unsigned =
        json!({"reasoningContent": {"reasoningText": {"text": "Hmm.", "signature": ""}}});
    let reply = read(Api::Bedrock, message(json!([unsigned, {"text": ""}])));
    assert_eq!(
        reply.history()[0]["content"],
        json!([{"reasoningContent": {"reasoningText": {"text": "Hmm."}}}])
    );
    let reply = chat(
        json!({"role": "assistant", "content": "Hi.", "tool_calls": []}),
        json!("stop"),
    );
    assert_eq!(
        reply.history(),
        [json!({"role": "assistant", "content": "Hi."})]
    );
}

#[test]
fn a_refusal_and_a_list_of_parts_are_answers() {
    let message = json!({"type": "message", "content": [{"type": "refusal", "refusal": "No."}]});
    assert_eq!(
        read(
            Api::OpenAiResponses,
            json!({"status": "completed", "output": [message]})
        )
        .text(),
        "No."
    );
    let thinking = json!({"type": "thinking", "thinking": [{"type": "text", "text": "Hmm."}]});
    let parts = json!({"content": [thinking, {"type": "text", "text": "Yes."}]});
    assert_eq!(chat(parts, json!("stop")).text(), "Yes.");
}

#[test]
fn other_servers_words_for_a_good_ending_are_known() {
    for reason in [json!("eos"), json!("eos_token"), json!(""), Value::Null] {
        assert_eq!(
            chat(json!({"content": "Hi."}), reason).finish(),
            &Finish::Complete
        );
    }
}

#[test]
fn a_choice_with_an_error_is_no_reply() {
    let choice = json!({"error": {"code": 502}, "message": {"content": "Hal"}});
    assert!(
        Api::OpenAiChat
            .read(&json!({"choices": [choice]}).to_string())
            .is_err()
    );
}
