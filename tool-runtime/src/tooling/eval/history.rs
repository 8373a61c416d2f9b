//! Writes the conversation that a case starts from.
//!
//! The messages go into the fingerprint as text. If even the order of their keys changes, no
//! existing results file can be resumed.

use serde_json::Value;

use super::case::{Case, Earlier};
use crate::agent::Endpoint;
use crate::dispatch::{Call, ErrorForm, Outcome};
use crate::messages::Language;
use crate::output::Output;
use crate::provider::wire::arguments_as_an_object;

/// The user's request, and then each earlier call with its result.
pub(super) fn opening(endpoint: &Endpoint, case: &Case, language: Language) -> Vec<Value> {
    let api = endpoint.provider.api;
    let mut history = vec![api.user_message(&case.request)];
    for (index, earlier) in case.earlier.iter().enumerate() {
        let id = format!("call_{index}");
        let mut arguments = earlier.arguments.clone();
        // Text that is not JSON goes back to the model as it does in the loop.
        if earlier.answer.is_err() {
            arguments_as_an_object(&mut arguments);
        }
        history.push(api.wire().made_call(&id, &earlier.name, &arguments));
        let call = Call::new(&id, &earlier.name, arguments.to_string());
        history.extend(
            endpoint
                .provider
                .results(&[call], &[outcome_of(earlier, language)]),
        );
    }
    history
}

fn outcome_of(earlier: &Earlier, language: Language) -> Outcome {
    let text = |answer: &Value| match answer {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    match &earlier.answer {
        Ok(result) => Outcome::of(Ok(Output::from(text(result))), language),
        Err(error) => Outcome::of(Err(text(error).into()), language).in_form(ErrorForm::Verbatim),
    }
}
