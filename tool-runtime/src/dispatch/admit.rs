//! The third stage: the guards decide whether the body may start.

use std::sync::Arc;

use super::decode::Decoded;
use super::hold::hold;
use super::interrupt::{cancelled_in_time, interrupted, interruptible};
use super::judge::{Ruling, is_judged, judge};
use super::pending::{Pending, not_waiting};
use super::resolve::Resolved;
use super::session::unavailable;
use super::terms::{Consent, Terms};
use crate::error::ToolError;
use crate::guard::{Candidate, Claim, Demand, Phase, Values};
use crate::json::Json;
use crate::messages::{Refusal, Repeat};
use crate::store::{Check, Commit, Effect, Revert, Stamp, Transaction, Verdict};

/// A call whose body may now start: its lookups are used up, and it is counted.
///
/// Only [`admit`] can make one, and only one of these can be executed.
pub(super) struct Admitted<'a> {
    decoded: Decoded<'a>,
    grant: Grant,
}

impl<'a> Admitted<'a> {
    pub(super) fn into_parts(self) -> (Decoded<'a>, Grant) {
        (self.decoded, self.grant)
    }
}

/// What the store gave a call. It is all given back if this is dropped before it is spent.
#[derive(Default)]
pub(super) struct Grant {
    /// When it was given, if the store was asked.
    pub stamp: Option<Stamp>,
    revert: Option<Revert>,
}

impl Grant {
    /// The body starts.
    pub(super) fn spend(mut self) {
        self.revert = None;
    }
}

impl Drop for Grant {
    fn drop(&mut self) {
        if let Some(revert) = self.revert.take() {
            revert();
        }
    }
}

impl From<Commit> for Grant {
    fn from(commit: Commit) -> Self {
        Self {
            stamp: Some(commit.stamp),
            revert: commit.revert,
        }
    }
}

/// Why a call has no result.
pub(super) struct Stopped {
    pub error: ToolError,
    /// It may yet run, if a person approves.
    pub pending: Option<Box<Pending>>,
}

impl From<ToolError> for Stopped {
    fn from(error: ToolError) -> Self {
        Self {
            error,
            pending: None,
        }
    }
}

pub(super) async fn admit<'a>(
    decoded: Decoded<'a>,
    terms: &Terms,
) -> Result<Admitted<'a>, Stopped> {
    let call = decoded.call;
    if call.session.context.is_cancelled() {
        return Err(cancelled_in_time().into());
    }
    let is_free = !call.policy.can_refuse()
        && !call.entry.lookups.can_be_used_up()
        && !matches!(terms.consent, Consent::Given { .. })
        && terms.behind.is_none();
    if is_free {
        let grant = Grant::default();
        return Ok(Admitted { decoded, grant });
    }
    // Boxed, so that the future of a call without guards stays small.
    Box::pin(admit_guarded(decoded, terms)).await
}

async fn admit_guarded<'a>(
    mut decoded: Decoded<'a>,
    terms: &Terms,
) -> Result<Admitted<'a>, Stopped> {
    let call = decoded.call;
    let settings = call.session.settings();
    let ready = Arc::new(decoded.arguments.ready);
    let candidate = Candidate {
        tool: call.tool().name(),
        values: Values {
            schema: &call.tool().input,
            json: decoded.arguments.json.as_ref().unwrap_or(&Json::Null),
        },
        ready: &ready,
        state: &settings.state,
        pool: settings.pool.as_ref(),
        caller: call.session.dispatcher.caller.as_deref(),
        context: &call.session.context,
        is_approved: matches!(terms.consent, Consent::Given { .. }),
        receipts: terms.receipts.as_deref(),
        others: &*call.session.dispatcher.tools,
    };
    let grant = pass_guards(call, &candidate, terms).await?;
    decoded.arguments.ready = Arc::into_inner(ready)
        .ok_or_else(|| ToolError::internal("a rule still holds the arguments"))?;
    Ok(Admitted { decoded, grant })
}

async fn pass_guards<'a>(
    call: Resolved<'a>,
    candidate: &'a Candidate<'a>,
    terms: &Terms,
) -> Result<Grant, Stopped> {
    if is_judged(call.policy) && consult_rules(call, candidate).await? == Ruling::AskAPerson {
        let counts = call.policy.claim(candidate, &[Phase::Count]);
        try_out(call, &counts).await?;
        let pending = hold(call, candidate.values.json, terms).await?;
        return Err(Stopped {
            error: ToolError::refusal("approval_required", Refusal::AwaitingApproval),
            pending: Some(Box::new(pending)),
        });
    }
    if let Some(earlier) = &terms.behind {
        return Err(earlier.refusal_of_later_calls().into());
    }
    let mut claim = call
        .policy
        .claim(candidate, &[Phase::History, Phase::Count]);
    if let Consent::Given { id } = &terms.consent {
        claim.put_first(take_approval(id));
    }
    Ok(obtain(call, &claim).await?)
}

async fn consult_rules<'a>(
    call: Resolved<'a>,
    candidate: &'a Candidate<'a>,
) -> Result<Ruling, ToolError> {
    // Nothing is used up yet, since a rule may still refuse.
    try_out(call, &call.policy.claim(candidate, &[Phase::History])).await?;
    let ruling = judge(call.policy, candidate);
    let context = &call.session.context;
    match interruptible(ruling, call.policy.time_limit_ms(), context.cancelled()).await {
        Ok(_) if context.is_cancelled() => Err(cancelled_in_time()),
        Ok(ruling) => ruling,
        Err(by) => Err(interrupted(by, Repeat::NeverRan)),
    }
}

/// An approval is spent in one transaction with the rest, so that all or none of them are.
fn take_approval(id: &str) -> Demand<'static> {
    Demand {
        check: Check::Holds { key: id.to_owned() },
        effect: Some(Effect::Take { key: id.to_owned() }),
        refusal: Box::new(not_waiting),
    }
}

async fn try_out(call: Resolved<'_>, claim: &Claim<'_>) -> Result<(), ToolError> {
    let transaction = claim.dry_run();
    if !transaction.checks.is_empty() {
        ask_the_store(call, claim, &transaction).await?;
    }
    Ok(())
}

async fn obtain(call: Resolved<'_>, claim: &Claim<'_>) -> Result<Grant, ToolError> {
    let transaction = claim.transaction();
    if !transaction.checks.is_empty() {
        return ask_the_store(call, claim, &transaction).await;
    }
    if !call.entry.lookups.can_be_used_up() {
        return Ok(Grant::default());
    }
    // Only the stamp is wanted. Without it the lookup still runs, and permits nothing.
    match call.session.commit(&transaction).await {
        Ok(commit) => Ok(commit.into()),
        Err(error) => {
            tracing::warn!(%error, "a lookup will not be stored");
            Ok(Grant::default())
        }
    }
}

async fn ask_the_store(
    call: Resolved<'_>,
    claim: &Claim<'_>,
    transaction: &Transaction,
) -> Result<Grant, ToolError> {
    match call
        .session
        .transact(transaction)
        .await
        .map_err(unavailable)?
    {
        Verdict::Committed(commit) => Ok(commit.into()),
        Verdict::Refused { check } => Err(claim.refusal(check)),
    }
}
