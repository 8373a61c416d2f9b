//! Prints each API's sample stream and the calls that we read from it, for `interop/streams.py` to
//! compare with what the vendors' SDKs read.

use serde_json::{Value, json};
use tool_runtime::provider::Stream;
use tool_tests::streams::{STREAMED, framed, sample_events};

fn main() {
    for api in STREAMED {
        let bytes = framed(api, &sample_events(api));
        let mut stream = Stream::new(api).unwrap();
        stream.push(&bytes).unwrap();
        let reply = stream.finish().unwrap();
        let mut calls = Vec::new();
        for call in reply.calls() {
            let arguments: Value = serde_json::from_str(&call.arguments).unwrap();
            calls.push(json!([call.id, call.name, arguments]));
        }
        println!(
            "{}",
            json!({"api": api.to_string(), "bytes": bytes, "calls": calls})
        );
    }
}
