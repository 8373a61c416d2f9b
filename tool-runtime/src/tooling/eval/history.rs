//! Writes the conversation that a case starts from.
//!
//! The messages go into the fingerprint as text. If even the order of their keys changes, no
//! existing results file can be resumed.

use serde_json::Value;

use super::case::{Case, Earlier};
use crate::agent::Endpoint;
use crate::dispatch::{Call, Outcome};
use crate::messages::Language;
use crate::output::Output;

/// The user's request, and then each earlier call with its result.
pub(super) fn opening(endpoint: &Endpoint, case: &Case, language: Language) -> Vec<Value> {
    let api = endpoint.provider.api;
    let mut history = vec![api.user_message(&case.request)];
    for (index, earlier) in case.earlier.iter().enumerate() {
        let id = format!("call_{index}");
        history.push(api.wire().made_call(&id, &earlier.name, &earlier.arguments));
        let call = Call::new(&id, &earlier.name, earlier.arguments.to_string());
        history.extend(
            endpoint
                .provider
                .results(&[call], &[outcome_of(earlier, language)]),
        );
    }
    history
}

fn outcome_of(earlier: &Earlier, language: Language) -> Outcome {
    let text = match &earlier.result {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    Outcome::of(Ok(Output::from(text)), language)
}
