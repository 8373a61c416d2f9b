//! Well-formed streams, split anywhere, and those that do not end well.

use serde_json::{Value, json};
use tool_runtime::provider::{Api, Delta, Finish, Reply, ReplyError, ReplyErrorKind, Stream};
use tool_tests::streams::{STREAMED, framed, sample_events, sample_reply};

pub fn read(api: Api, bytes: &[u8]) -> Result<Reply, ReplyError> {
    let mut stream = Stream::new(api)?;
    // A caller who overlooks an error must still get no call.
    _ = stream.push(bytes);
    stream.finish()
}

/// Pushes the bytes in pieces of random sizes, some of them empty.
pub fn read_in_pieces(api: Api, mut bytes: &[u8], seed: u64) -> (Vec<Delta>, Reply) {
    let mut random = fastrand::Rng::with_seed(seed);
    let longest = [1, 3, 40, 1000][seed as usize % 4];
    let mut stream = Stream::new(api).unwrap();
    let mut deltas = Vec::new();
    while !bytes.is_empty() {
        let (piece, rest) = bytes.split_at(random.usize(0..=longest).min(bytes.len()));
        deltas.extend(stream.push(piece).unwrap());
        bytes = rest;
    }
    (deltas, stream.finish().unwrap())
}

/// The place of the event that closes the sample.
fn closing(api: Api) -> usize {
    let count = sample_events(api).len();
    match api {
        Api::OpenAiChat => count - 3,
        Api::Bedrock => count - 2,
        _ => count - 1,
    }
}

#[test]
fn a_stream_split_anywhere_gives_the_unstreamed_reply() {
    let text = |text: &str| Delta::Text(text.into());
    let call = Delta::CallStarted("draw".into());
    for api in STREAMED {
        let bytes = framed(api, &sample_events(api));
        let expected = sample_reply(api);
        for seed in 0..100 {
            let (mut deltas, reply) = read_in_pieces(api, &bytes, seed);
            assert_eq!(reply.history(), expected.history(), "{api}, seed {seed}");
            assert_eq!(reply, expected, "{api}, seed {seed}");
            let all = deltas.len();
            deltas.retain(|delta| !matches!(delta, Delta::Thinking(_)));
            let thinks = !matches!(api, Api::OpenAiChat | Api::OpenAiResponses);
            assert_eq!(all - deltas.len(), if thinks { 2 } else { 0 }, "{api}");
            assert_eq!(
                deltas,
                [text("Look"), text("ing…"), call.clone(), call.clone()],
                "{api}"
            );
        }
    }
}

#[test]
fn events_that_an_sdk_has_parsed_give_the_same_reply() {
    for api in STREAMED {
        let mut stream = Stream::new(api).unwrap();
        for event in sample_events(api).iter().filter(|event| event.is_object()) {
            stream.push_event(&event.to_string()).unwrap();
        }
        stream.push_done().unwrap();
        assert_eq!(stream.finish().unwrap(), sample_reply(api), "{api}");
    }
}

#[test]
fn a_stream_cut_short_at_any_byte_before_its_closing_event_is_whole_gives_no_call() {
    for api in STREAMED {
        let bytes = framed(api, &sample_events(api)[..=closing(api)]);
        let whole = if api == Api::Bedrock {
            bytes.len()
        } else {
            bytes.trim_ascii_end().len()
        };
        for length in 0..whole {
            let error = read(api, &bytes[..length]).unwrap_err();
            assert_eq!(
                error.kind(),
                ReplyErrorKind::Unfinished,
                "{api} at {length}"
            );
        }
        assert_eq!(
            read(api, &bytes[..whole]).unwrap().calls().len(),
            2,
            "{api}"
        );
    }
}

#[test]
fn saying_that_the_events_have_ended_closes_only_chat() {
    for api in STREAMED {
        let mut stream = Stream::new(api).unwrap();
        for event in &sample_events(api)[..closing(api)] {
            stream.push_event(&event.to_string()).unwrap();
        }
        stream.push_done().unwrap();
        assert_eq!(stream.finish().is_ok(), api == Api::OpenAiChat, "{api}");
    }
}

pub fn error_event(api: Api) -> Value {
    match api {
        Api::Anthropic => {
            json!({"type": "error", "error": {"type": "overloaded_error", "message": "Busy."}})
        }
        Api::OpenAiResponses => {
            json!({"type": "error", "code": "server_error", "message": "Busy."})
        }
        Api::Bedrock => json!({"throttlingException": {"message": "Busy."}}),
        Api::Ollama => json!({"error": "Busy."}),
        _ => json!({"error": {"code": 503, "message": "Busy."}}),
    }
}

#[test]
fn an_error_at_any_place_voids_the_stream_even_after_its_end() {
    for api in STREAMED {
        for place in 0..=sample_events(api).len() {
            let mut events = sample_events(api);
            events.insert(place, error_event(api));
            let error = read(api, &framed(api, &events)).unwrap_err();
            assert_eq!(
                error.kind(),
                ReplyErrorKind::ErrorResponse,
                "{api} at {place}"
            );
            assert!(error.to_string().contains("Busy."), "{error}");
        }
    }
}

#[test]
fn a_stream_that_ran_out_of_tokens_has_its_text_and_no_call() {
    for (api, normal, cut_off) in [
        (
            Api::Anthropic,
            r#"reason":"tool_use"#,
            r#"reason":"max_tokens"#,
        ),
        (
            Api::OpenAiChat,
            r#"reason":"tool_calls"#,
            r#"reason":"length"#,
        ),
        (
            Api::OpenAiResponses,
            "response.completed",
            "response.incomplete",
        ),
        (Api::Gemini, "STOP", "MAX_TOKENS"),
        (
            Api::Bedrock,
            r#"Reason":"tool_use"#,
            r#"Reason":"max_tokens"#,
        ),
        (Api::Ollama, r#"reason":"stop"#, r#"reason":"length"#),
    ] {
        let text = json!(sample_events(api))
            .to_string()
            .replace(normal, cut_off);
        let events: Vec<Value> = serde_json::from_str(&text).unwrap();
        let reply = read(api, &framed(api, &events)).unwrap();
        assert_eq!(reply.finish(), &Finish::CutOff, "{api}");
        assert_eq!(reply.text(), "Looking…");
        assert_eq!(reply.calls(), []);
    }
}

#[test]
fn a_stream_that_starts_again_is_not_joined_to_its_first_try() {
    for api in [Api::Anthropic, Api::OpenAiResponses, Api::Bedrock] {
        let events = sample_events(api);
        let twice = [&events[..closing(api) - 3], &events].concat();
        let error = read(api, &framed(api, &twice)).unwrap_err();
        assert_eq!(error.kind(), ReplyErrorKind::Malformed, "{api}");
    }
}

#[test]
fn a_damaged_byte_is_never_read_as_another_character() {
    for api in STREAMED {
        let mut bytes = framed(api, &sample_events(api));
        let place = bytes.windows(4).position(|four| four == b"Look").unwrap();
        bytes[place] = 0xff;
        assert!(read(api, &bytes).is_err(), "{api}");
    }
}

#[test]
fn a_stream_has_a_largest_size_even_if_no_event_ever_ends() {
    for api in [Api::Anthropic, Api::Ollama] {
        let mut stream = Stream::new(api).unwrap().with_max_bytes(1000);
        assert_eq!(stream.push(&[b' '; 1000]).unwrap(), []);
        assert_eq!(
            stream.push(b" ").unwrap_err().kind(),
            ReplyErrorKind::TooLarge
        );
    }
}

#[test]
fn a_stream_has_a_largest_number_of_parts() {
    let event = json!({"candidates": [{"content": {"parts": vec![json!({"a": 0}); 6000]}}]});
    let error = read(Api::Gemini, &framed(Api::Gemini, &[event.clone(), event])).unwrap_err();
    assert_eq!(error.kind(), ReplyErrorKind::TooLarge);
}

#[test]
fn usage_means_the_same_on_every_api() {
    for &api in Api::ALL {
        let usage = sample_reply(api).usage();
        let cached = if api == Api::Ollama { 0 } else { 80 };
        assert_eq!(
            (usage.input, usage.cache_read, usage.output),
            (100, cached, 30),
            "{api}"
        );
    }
}
