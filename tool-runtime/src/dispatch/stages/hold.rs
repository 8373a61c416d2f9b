//! The end of admission for a call that needs a person: the call is made to wait.

use super::resolve::Resolved;
use crate::dispatch::account::unavailable;
use crate::dispatch::defaults::spelt_out;
use crate::dispatch::interrupt::{interrupted, interruptible};
use crate::dispatch::pending::Pending;
use crate::dispatch::terms::{Consent, Terms};
use crate::error::ToolError;
use crate::guard::{Asker, Candidate, Guard, Kind};
use crate::json::Json;
use crate::messages::{Repeat, Setback};
use crate::util::text::{on_one_line, shorten};

const MAX_REASON_CHARACTERS: usize = 1000;

/// Gives the call that waits, which is an earlier one if that is the same call.
pub(super) async fn hold(
    call: &Resolved<'_>,
    candidate: &Candidate<'_>,
    terms: &Terms,
    asking: &[Asker],
) -> Result<Pending, ToolError> {
    if let Consent::NobodyToAsk = terms.consent {
        return Err(ToolError::setback(
            "approval_required",
            Setback::NobodyToAsk,
        ));
    }
    let reader = call.tool().reader(&call.session.settings().arguments);
    let arguments = match terms.approved() {
        Some(earlier) if earlier.is_complete => earlier.arguments.clone(),
        _ => spelt_out(&reader, candidate.values.sent)?,
    };
    let (after, after_tool) = match (&terms.behind, terms.approved()) {
        (Some(earlier), _) => (Some(earlier.id.clone()), Some(earlier.tool.clone())),
        (None, Some(replaced)) => (replaced.after.clone(), replaced.after_tool.clone()),
        (None, None) => (None, None),
    };
    let mut asked_by = candidate.waived.to_vec();
    asked_by.extend(asking.iter().map(|one| one.declaration.clone()));
    // The reasons come first, since the application's question may hold text from the model.
    let reasons = asking.iter().filter_map(|one| one.reason.as_deref());
    let shown = |reason| on_one_line(&shorten(reason, MAX_REASON_CHARACTERS));
    let mut sentences: Vec<String> = reasons.map(shown).collect();
    sentences.dedup();
    sentences.extend(question(call, candidate).await?);
    let question = (!sentences.is_empty()).then(|| sentences.join(" "));

    let account = &call.session.account;
    let at = account.time().await.map_err(unavailable)?.now;
    let id = account.new_pending_id(at);
    let has_secrets = call.tool().has_secrets();
    let values = candidate.values;
    let pending = Pending {
        id: id.clone(),
        tool: call.tool().name.clone(),
        arguments,
        has_secrets,
        shown: has_secrets.then(|| values.schema.without_secrets(values.arguments).to_string()),
        at,
        first_at: terms.approved().map(Pending::held_at),
        receipts: terms.receipts.clone(),
        is_complete: true,
        after,
        after_tool,
        client: terms.client.clone(),
        asked_by,
        question,
        decision: None,
        session: String::new(),
        caller: None,
    };
    account
        .announce_a_pending_call(at)
        .await
        .map_err(unavailable)?;
    // If another guard asks than those which the person has waived, this takes that call's place.
    let replaced = terms.approved().map(Pending::id);
    let waiting = call
        .session
        .for_the_host(account.put_pending(pending, replaced).await?);
    if let Some(hook) = &call.session.settings().pending_hook
        && waiting.id == id
    {
        hook(&waiting);
    }
    Ok(waiting)
}

/// The pending call that is the same as this refused one, if there is one. A lookup may have
/// grown too old while the call waited, which does not count against the call.
pub(super) async fn held_before(
    call: &Resolved<'_>,
    sent: &Json<'_>,
    terms: &Terms,
) -> Option<Pending> {
    let has_a_window = |guard: &Guard| matches!(guard, Guard::Requires(own) if own.has_a_window());
    if !call.guards.kinds().any(Kind::may_ask) || !call.tool().guards().any(has_a_window) {
        return None;
    }
    let reader = call.tool().reader(&call.session.settings().arguments);
    let arguments = spelt_out(&reader, sent).ok()?;
    let (account, client) = (&call.session.account, terms.client.as_deref());
    let same = account
        .same_pending(call.tool().name(), &arguments, client)
        .await;
    Some(call.session.for_the_host(same.ok()??))
}

async fn question(
    call: &Resolved<'_>,
    candidate: &Candidate<'_>,
) -> Result<Option<String>, ToolError> {
    let Some(question) = &call.tool().question else {
        return Ok(None);
    };
    let cancelled = call.context.cancelled();
    interruptible(
        question.word(candidate),
        call.guards.time_limit_ms(),
        cancelled,
    )
    .await
    .map_err(|by| interrupted(by, Repeat::NeverRan))?
}
