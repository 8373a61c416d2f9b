//! Makes a reply fit to be sent back. Servers fail every later request over a flaw in the history.

use serde_json::{Map, Value, json};

use crate::arguments::{Options, unwrapped};

/// Makes arguments that an API keeps as text into the text of an object. vLLM and llama.cpp parse
/// them again for each request (vllm-project/vllm#43995, ggml-org/llama.cpp#25583).
pub(super) fn arguments_as_text(arguments: &mut Value) {
    if arguments.as_str().and_then(object_in).is_none() {
        arguments_as_an_object(arguments);
        *arguments = arguments.to_string().into();
    }
}

/// Makes arguments into an object: the one that they stand for, or else one that quotes them, so
/// that the model can see what its error is about.
pub(crate) fn arguments_as_an_object(arguments: &mut Value) {
    let text = match arguments {
        Value::Object(_) => return,
        Value::String(text) => std::mem::take(text),
        ref other => other.to_string(),
    };
    let repaired = unwrapped(&text, &Options::default());
    *arguments = match repaired.as_deref().and_then(object_in) {
        Some(object) => object.into(),
        None => json!({"malformed_arguments": text}),
    };
}

fn object_in(text: &str) -> Option<Map<String, Value>> {
    serde_json::from_str(text).ok()
}

/// Whether a block is text that says nothing, which Anthropic and Bedrock reject.
pub(super) fn is_blank(block: &Value) -> bool {
    block["text"]
        .as_str()
        .is_some_and(|text| text.trim().is_empty())
}

/// Puts `filler` wherever `needs_one` holds for a message and the one after it.
pub(super) fn insert_between(
    request: &mut Value,
    filler: &Value,
    needs_one: fn(&Value, &Value) -> bool,
) {
    let Some(Value::Array(messages)) = request.get_mut("messages") else {
        return;
    };
    for message in std::mem::take(messages) {
        if messages
            .last()
            .is_some_and(|last| needs_one(last, &message))
        {
            messages.push(filler.clone());
        }
        messages.push(message);
    }
}
