//! Writes the conversation that a case starts from.
//!
//! The messages go into the fingerprint as text. If even the order of their keys changes, no
//! existing results file can be resumed.

use serde_json::{Value, json};

use super::case::{Case, Earlier};
use crate::dispatch::{Call, Outcome};
use crate::output::Output;
use crate::provider::Api;

/// The user's request, and then each earlier call with its result.
pub(super) fn opening(api: Api, case: &Case) -> Vec<Value> {
    let mut history = vec![api.user_message(&case.request)];
    for (index, earlier) in case.earlier.iter().enumerate() {
        let id = format!("call_{index}");
        history.push(call_message(api, &id, &earlier.name, &earlier.arguments));
        let call = Call::new(&id, &earlier.name, earlier.arguments.to_string());
        history.extend(api.results(&[call], &[outcome_of(earlier)]));
    }
    history
}

/// A call, as if the model had made it.
fn call_message(api: Api, id: &str, name: &str, arguments: &Value) -> Value {
    match api {
        Api::Anthropic => json!({
            "role": "assistant",
            "content": [{"type": "tool_use", "id": id, "name": name, "input": arguments}],
        }),
        Api::OpenAiResponses => json!({
            "type": "function_call",
            "call_id": id,
            "name": name,
            "arguments": arguments.to_string(),
        }),
        // Chat Completions is the only other API that an endpoint can have.
        _ => json!({
            "role": "assistant",
            "tool_calls": [{
                "type": "function",
                "id": id,
                "function": {"name": name, "arguments": arguments.to_string()},
            }],
        }),
    }
}

fn outcome_of(earlier: &Earlier) -> Outcome {
    let text = match &earlier.result {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    Outcome {
        result: Ok(Output::from(text)),
        repairs: Vec::new(),
        pending: None,
    }
}
