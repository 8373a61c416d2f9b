//! Puts a call into the store, where it waits for a person.

use super::pending::{Held, Pending};
use super::resolve::Resolved;
use super::session::unavailable;
use super::terms::{Consent, Terms};
use crate::arguments::Reader;
use crate::error::ToolError;
use crate::json::Json;
use crate::messages::Refusal;
use crate::store::{Effect, Read, Transaction};
use crate::token;

/// Gives the call that waits, which is an earlier one if that is the same call.
pub(super) async fn hold(
    call: Resolved<'_>,
    json: &Json<'_>,
    terms: &Terms,
) -> Result<Pending, ToolError> {
    if let Consent::NobodyToAsk = terms.consent {
        return Err(ToolError::refusal(
            "approval_required",
            Refusal::NobodyToAsk,
        ));
    }
    let reader = call.tool().reader(&call.session.settings().arguments);
    let held = Held {
        id: token::random::<16>(),
        tool: call.tool().name.clone(),
        arguments: spelt_out(&reader, json)?,
        at: call.session.time().now,
        receipts: terms.receipts.clone(),
        is_complete: true,
        after: terms.behind.as_ref().map(|earlier| earlier.id().to_owned()),
        client: terms.client.clone(),
    };
    let parcel = held.to_parcel();
    let transaction = Transaction {
        checks: Vec::new(),
        reads: vec![Read::Tagged {
            tag: parcel.tag.clone(),
        }],
        effects: vec![Effect::Put(parcel)],
    };
    let waiting = call
        .session
        .read_held(&transaction)
        .await
        .map_err(unavailable)?;
    Ok(Pending(waiting.into_iter().next().unwrap_or(held)))
}

/// The text of the arguments with every default, so that a person sees all that will run, and a
/// later change of a default cannot change it.
pub(super) fn spelt_out(reader: &Reader<'_>, json: &Json<'_>) -> Result<String, ToolError> {
    let too_large = |refusal| ToolError::refusal("arguments_too_large", refusal).retryable();
    let Some(filled) = reader.schema.with_defaults(json) else {
        return Err(too_large(Refusal::ArgumentsTooIntricate));
    };
    match reader.json(&filled.to_string(), &mut Vec::new()) {
        Ok(checked) => Ok(checked.to_string()),
        Err(error) if error.code() == "arguments_too_large" => Err(error),
        // A schema from elsewhere may forbid its own defaults beside the values that were sent.
        // Its tool gets only what was sent in any case.
        Err(_) => Ok(json.to_string()),
    }
}
