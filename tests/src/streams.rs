//! Sample streams of each API, and their bytes.

use aws_smithy_eventstream::frame::write_message_to;
use aws_smithy_types::event_stream::{Header, HeaderValue, Message};
use serde_json::Value;
use tool_runtime::provider::{Api, Reply};

/// The APIs whose streams are read.
pub const STREAMED: [Api; 6] = [
    Api::Anthropic,
    Api::OpenAiChat,
    Api::OpenAiResponses,
    Api::Gemini,
    Api::Bedrock,
    Api::Ollama,
];

/// The events of a reply with thinking, text and two calls of `draw`.
pub fn sample_events(api: Api) -> Vec<Value> {
    let mut all: Value = serde_json::from_str(include_str!("../streams.json")).unwrap();
    serde_json::from_value(all[api.to_string()].take()).unwrap()
}

/// The response that has the same reply whole.
pub fn sample_response(api: Api) -> Value {
    let mut all: Value = serde_json::from_str(include_str!("../replies.json")).unwrap();
    all[api.to_string()].take()
}

/// That response, read.
pub fn sample_reply(api: Api) -> Reply {
    api.read(&sample_response(api).to_string()).unwrap()
}

/// The events as the API sends them. A string stands for itself, as `[DONE]` does.
pub fn framed(api: Api, events: &[Value]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for event in events {
        let text = event
            .as_str()
            .map_or_else(|| event.to_string(), str::to_owned);
        match (api, event["type"].as_str()) {
            (Api::Bedrock, _) => write_message_to(&frame(event), &mut bytes).unwrap(),
            (Api::Ollama, _) => bytes.extend(format!("{text}\n").bytes()),
            (Api::Gemini, _) => bytes.extend(format!("data: {text}\r\n\r\n").bytes()),
            (_, Some(name)) => bytes.extend(format!("event: {name}\ndata: {text}\n\n").bytes()),
            (_, None) => bytes.extend(format!("data: {text}\n\n").bytes()),
        }
    }
    bytes
}

fn frame(event: &Value) -> Message {
    let (kind, payload) = event.as_object().unwrap().iter().next().unwrap();
    let class = if kind.ends_with("Exception") {
        "exception"
    } else {
        "event"
    };
    let header = |name: &str, value: &str| {
        Header::new(
            name.to_owned(),
            HeaderValue::String(value.to_owned().into()),
        )
    };
    Message::new(payload.to_string())
        .add_header(header(":message-type", class))
        .add_header(header(&format!(":{class}-type"), kind))
        .add_header(header(":content-type", "application/json"))
}
