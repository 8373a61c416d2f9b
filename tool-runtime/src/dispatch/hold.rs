//! Puts a call into the store, where it waits for a person.

use super::account::unavailable;
use super::decode::with_defaults;
use super::interrupt::{interrupted, interruptible};
use super::pending::{Held, Pending, not_waiting};
use super::resolve::Resolved;
use super::terms::{Consent, Terms};
use crate::arguments::Reader;
use crate::error::ToolError;
use crate::guard::Candidate;
use crate::json::Json;
use crate::messages::{Repeat, Setback};
use crate::store::{Check, Effect, Read, Transaction, Verdict};
use crate::util::token;

/// Gives the call that waits, which is an earlier one if that is the same call.
pub(super) async fn hold(
    call: Resolved<'_>,
    candidate: &Candidate<'_>,
    terms: &Terms,
    asking: &[String],
) -> Result<Pending, ToolError> {
    if let Consent::NobodyToAsk = terms.consent {
        return Err(ToolError::setback(
            "approval_required",
            Setback::NobodyToAsk,
        ));
    }
    let reader = call.tool().reader(&call.session.settings().arguments);
    let spelt = match terms.approved() {
        Some(earlier) if earlier.is_complete => SpeltOut {
            arguments: earlier.arguments.clone(),
            as_sent: earlier.as_sent.clone(),
        },
        _ => spelt_out(&reader, candidate.values.json)?,
    };
    let held = Held {
        id: token::random::<16>(),
        tool: call.tool().name.clone(),
        arguments: spelt.arguments,
        as_sent: spelt.as_sent,
        at: candidate.now,
        receipts: terms.receipts.clone(),
        is_complete: true,
        after: terms.behind.as_ref().map(|earlier| earlier.id().to_owned()),
        client: terms.client.clone(),
        asked_by: [candidate.waived, asking].concat(),
        question: question(call, candidate).await?,
    };

    let mut transaction = Transaction::default();
    // Another guard asks than those which the person has waived, so this takes that call's place.
    if let Some(earlier) = terms.approved() {
        transaction.checks.push(Check::Holds {
            key: earlier.id.clone(),
        });
        transaction.effects.push(Effect::Take {
            key: earlier.id.clone(),
        });
    }
    let parcel = held.to_parcel();
    transaction.reads.push(Read::Tagged {
        tag: parcel.tag.clone(),
    });
    transaction.effects.push(Effect::Put(parcel));
    match call
        .session
        .account
        .transact(&transaction)
        .await
        .map_err(unavailable)?
    {
        Verdict::Committed(commit) => match commit.values.first() {
            Some(waiting) => Ok(Pending(Held::parse(waiting).map_err(unavailable)?)),
            None => Ok(Pending(held)),
        },
        Verdict::Refused(_) => Err(not_waiting()),
    }
}

async fn question(
    call: Resolved<'_>,
    candidate: &Candidate<'_>,
) -> Result<Option<String>, ToolError> {
    let Some(question) = &call.tool().question else {
        return Ok(None);
    };
    let cancelled = call.session.context.cancelled();
    interruptible(
        question.word(candidate),
        call.guards.time_limit_ms(),
        cancelled,
    )
    .await
    .map_err(|by| interrupted(by, Repeat::NeverRan))?
}

/// The fields of [`Held`] with the same names.
pub(super) struct SpeltOut {
    pub arguments: String,
    pub as_sent: Option<String>,
}

/// The arguments with every default, so that a person sees all that will run, and a later change of
/// a default cannot change it.
pub(super) fn spelt_out(reader: &Reader<'_>, json: &Json<'_>) -> Result<SpeltOut, ToolError> {
    let text = with_defaults(reader.schema, json)?.to_string();
    let filled = match reader.json(&text, &mut Vec::new()) {
        Ok(checked) => checked,
        Err(error) if error.code() == "arguments_too_large" => return Err(error),
        // A schema from elsewhere may forbid its own defaults beside the values that were sent.
        // Its tool gets only what was sent in any case.
        Err(_) => json.clone(),
    };
    let mut as_sent = filled.clone();
    if let (Json::Object(entries), Json::Object(sent)) = (&mut as_sent, json) {
        // What was sent comes first, in its own order.
        for ((key, value), (sent_key, sent_value)) in entries.iter_mut().zip(sent) {
            if key == sent_key {
                *value = sent_value.clone();
            }
        }
    }
    Ok(SpeltOut {
        arguments: filled.to_string(),
        as_sent: (as_sent != filled).then(|| as_sent.to_string()),
    })
}
