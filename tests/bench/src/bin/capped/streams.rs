//! Streams of 16 MiB that would take quadratic time if any part were searched or copied again.

use tool_runtime::provider::{Api, Stream};

use crate::{Case, MIB, Work};

fn push(api: Api, bytes: String, piece: usize) -> Work {
    Box::new(move || {
        let mut stream = Stream::new(api).unwrap();
        for piece in bytes.as_bytes().chunks(piece) {
            if stream.push(piece).is_err() {
                break;
            }
        }
        match stream.finish() {
            Ok(reply) => format!("a reply with {} calls", reply.calls().len()),
            Err(error) => error.to_string(),
        }
    })
}

/// `event` again and again, and then `last`.
fn events(api: Api, event: impl Fn(usize) -> String, last: &str) -> Work {
    let mut bytes = String::new();
    for text in (0..).map(event) {
        bytes += &format!("data: {text}\n\n");
        if bytes.len() > 16 * MIB {
            break;
        }
    }
    push(api, format!("{bytes}data: {last}\n\n"), 1000)
}

fn chat(delta: impl Fn(usize) -> String) -> Work {
    events(
        Api::OpenAiChat,
        |n| format!(r#"{{"choices":[{{"delta":{}}}]}}"#, delta(n)),
        "[DONE]",
    )
}

fn piece(id: usize, arguments: &str) -> String {
    format!(
        r#"{{"tool_calls":[{{"id":"{id}","function":{{"name":"t","arguments":"{arguments}"}}}}]}}"#
    )
}

pub const CASES: &[Case] = &[
    Case {
        name: "stream: 200 MiB with no line break",
        expected: "bytes",
        prepare: || push(Api::Ollama, " ".repeat(200 * MIB), 1000),
    },
    Case {
        name: "stream: one long event, a byte at a time",
        expected: "0 calls",
        prepare: || {
            let delta = format!(r#"{{"content":"{}"}}"#, "a".repeat(16 * MIB));
            push(
                Api::OpenAiChat,
                format!("data: {{\"choices\":[{{\"delta\":{delta}}}]}}\n\ndata: [DONE]\n\n"),
                1,
            )
        },
    },
    Case {
        name: "stream: one event of eight million values",
        expected: "values",
        prepare: || chat(|_| format!(r#"{{"x":[{}0]}}"#, "0,".repeat(8 * MIB))),
    },
    Case {
        name: "stream: many small objects to keep",
        expected: "values",
        prepare: || {
            chat(|_| {
                format!(
                    r#"{{"x":[{}0]}}"#,
                    r#"{"":0},"#.repeat(1000) + &"0,".repeat(3000)
                )
            })
        },
    },
    Case {
        name: "stream: one call whose id always changes",
        expected: "1 calls",
        prepare: || chat(|n| piece(n, "[[0],")),
    },
    Case {
        name: "stream: a call in each event",
        expected: "parts or calls",
        prepare: || chat(|n| piece(n, "{}")),
    },
    Case {
        name: "stream: a new field in each event",
        expected: "0 calls",
        prepare: || chat(|n| format!(r#"{{"k{n}":0}}"#)),
    },
    Case {
        name: "stream: a block in each event",
        expected: "parts or calls",
        prepare: || {
            let start = |n| {
                format!(
                    r#"{{"type":"content_block_start","index":{n},"content_block":{{"type":"text"}}}}"#
                )
            };
            events(Api::Anthropic, start, r#"{"type":"message_stop"}"#)
        },
    },
    Case {
        name: "stream: an item in each event",
        expected: "parts or calls",
        prepare: || {
            let delta = |n| {
                format!(r#"{{"type":"response.output_text.delta","item_id":"{n}","delta":"a"}}"#)
            };
            events(
                Api::OpenAiResponses,
                delta,
                r#"{"type":"response.completed"}"#,
            )
        },
    },
];
