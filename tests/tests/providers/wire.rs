//! Reading calls and writing results.

use serde_json::{Value, json};
use tool_runtime::provider::{Api, Finish};
use tool_runtime::{Call, Content, catalog, tool};
use tool_tests::{call, echo};

/// Draws.
#[tool]
fn draw(
    #[doc = "Size."]
    #[arg(range(max = 9))]
    size: u8,
) -> Vec<Content> {
    vec![
        Content::text(format!("size {size}")),
        Content::image("image/png", [1, 2, 3]),
    ]
}

fn sample(api: Api) -> String {
    serde_json::from_str::<Value>(include_str!("../../replies.json")).unwrap()[api.to_string()]
        .to_string()
}

#[test]
fn calls_are_read_and_signatures_are_kept() {
    for &api in Api::ALL {
        let reply = api.read(&sample(api)).unwrap();
        let ids = if api == Api::Ollama {
            ["", ""]
        } else {
            ["a", "b"]
        };
        assert_eq!(
            reply.calls(),
            [
                Call::new(ids[0], "draw", r#"{"size":2}"#),
                Call::new(ids[1], "draw", r#"{"size":99}"#)
            ],
            "{api}"
        );
        assert_eq!(
            (reply.text(), reply.finish()),
            ("Looking.", &Finish::Complete),
            "{api}"
        );
        assert_eq!(
            json!(reply.history()).to_string().contains("SIGNED"),
            api != Api::OpenAiChat,
            "{api}"
        );
    }
}

#[test]
fn a_reply_that_was_cut_off_or_discarded_has_no_calls() {
    for (api, normal, cut, discarded) in [
        (
            Api::Anthropic,
            r#"n":"tool_use"#,
            r#"n":"max_tokens"#,
            r#"n":"schema_enforcement_failed"#,
        ),
        (
            Api::OpenAiChat,
            r#"n":"tool_calls"#,
            r#"n":"length"#,
            r#"n":"content_filter"#,
        ),
        (
            Api::OpenAiResponses,
            r#"null,"status":"completed"#,
            r#"null,"status":"incomplete"#,
            r#"null,"status":"failed"#,
        ),
        (
            Api::OpenAiResponses,
            r#""f2""#,
            r#""f2","status":"incomplete""#,
            r#""f2"}],"incomplete_details":{"reason":"steered"},"x":[{"y":0"#,
        ),
        (Api::Gemini, "STOP", "MAX_TOKENS", "MALFORMED_FUNCTION_CALL"),
        (
            Api::GeminiInteractions,
            "requires_action",
            "incomplete",
            "budget_exceeded",
        ),
        (
            Api::Bedrock,
            r#"n":"tool_use"#,
            r#"n":"max_tokens"#,
            r#"n":"malformed_tool_use"#,
        ),
        (
            Api::Ollama,
            r#"n":"stop"#,
            r#"n":"length"#,
            r#"n":"something_new"#,
        ),
    ] {
        let [cut, discarded] =
            [cut, discarded].map(|reason| api.read(&sample(api).replace(normal, reason)).unwrap());
        assert!(
            *cut.finish() == Finish::CutOff && matches!(discarded.finish(), Finish::Other(_)),
            "{api}"
        );
        assert!(
            [cut, discarded]
                .iter()
                .all(|reply| reply.calls().is_empty() && reply.history().is_empty())
        );
    }
}

#[test]
fn what_is_no_reply_is_an_error() {
    for &api in Api::ALL {
        let nameless = sample(api).replace(r#""name":"draw","#, "");
        for body in [
            "",
            "<html>",
            "{}",
            "[]",
            r#"{"error":{"message":"no"}}"#,
            &"[".repeat(9999),
            &sample(api)[..90],
            &nameless,
        ] {
            assert!(api.read(body).is_err(), "{api}: {body}");
        }
    }
}

#[test]
fn arguments_keep_their_digits_and_repeated_keys() {
    let body = r#"{"stop_reason":"tool_use","content":[{"type":"tool_use","id":"a","name":"t","input":{"n":9007199254740993.0,"n":1}}]}"#;
    assert_eq!(
        Api::Anthropic.read(body).unwrap().calls()[0].arguments,
        r#"{"n":9007199254740993.0,"n":1}"#
    );
}

#[test]
fn results_carry_images_and_error_flags_in_order() {
    let session = catalog![draw].unwrap().bind(()).session();
    for (api, expectations) in [
        (
            Api::Anthropic,
            vec![
                ("/0/content/0/content/1/source/data", json!("AQID")),
                ("/0/content/1/is_error", json!(true)),
                ("/0/content/1/tool_use_id", json!("b")),
            ],
        ),
        (
            Api::OpenAiChat,
            vec![
                ("/0/content", json!("size 2")),
                ("/1/tool_call_id", json!("b")),
                (
                    "/2/content/1/image_url/url",
                    json!("data:image/png;base64,AQID"),
                ),
            ],
        ),
        (
            Api::OpenAiResponses,
            vec![
                ("/0/output/1/type", json!("input_image")),
                ("/1/call_id", json!("b")),
            ],
        ),
        (
            Api::Gemini,
            vec![
                (
                    "/0/parts/0/functionResponse/parts/0/inlineData/data",
                    json!("AQID"),
                ),
                (
                    "/0/parts/1/functionResponse/response/error/error",
                    json!("invalid_arguments"),
                ),
            ],
        ),
        (
            Api::GeminiInteractions,
            vec![
                ("/0/result/1/data", json!("AQID")),
                ("/1/is_error", json!(true)),
            ],
        ),
        (
            Api::Bedrock,
            vec![
                (
                    "/0/content/0/toolResult/content/1/image/format",
                    json!("png"),
                ),
                ("/0/content/1/toolResult/status", json!("error")),
            ],
        ),
        (
            Api::Ollama,
            vec![("/1/role", json!("tool")), ("/2/images/0", json!("AQID"))],
        ),
    ] {
        let reply = api.read(&sample(api)).unwrap();
        let results = json!(api.results(
            reply.calls(),
            &pollster::block_on(session.batch(reply.calls()))
        ));
        expectations.iter().for_each(|(pointer, value)| {
            assert_eq!(results.pointer(pointer), Some(value), "{api}: {results}")
        });
    }
}

#[test]
fn gemini_gets_data_with_a_ref_key_as_text() {
    /// Repeats.
    #[tool]
    fn same(#[doc = "Any."] value: Value) -> Value {
        value
    }
    let output = |sent: &str| {
        Api::Gemini.results(
            &[Call::new("", "same", sent)],
            &[call(&catalog![same].unwrap(), sent)],
        )[0]["parts"][0]["functionResponse"]["response"]["output"]
            .clone()
    };
    assert_eq!(output(r#"{"value":{"a":1}}"#), json!({"a": 1}));
    assert_eq!(
        output(r#"{"value":[{"$ref":1}]}"#),
        json!(r#"[{"$ref":1}]"#)
    );
    assert_eq!(
        Api::Bedrock.results(&[Call::new("a", "echo", "")], &[call(&echo!(), "")])[0]["content"][0]
            ["toolResult"]["content"][0]["text"],
        "(empty)"
    );
}
