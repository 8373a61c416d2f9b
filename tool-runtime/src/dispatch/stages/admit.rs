//! The third stage: the guards decide whether the body may start.

use std::sync::{Arc, OnceLock};

use super::decode::{Decoded, values};
use super::hold::hold;
use super::judge::{is_judged, judge};
use super::resolve::Resolved;
use crate::dispatch::account::unavailable;
use crate::dispatch::approval::pending::{Pending, not_waiting};
use crate::dispatch::interrupt::{cancelled_in_time, interrupted, interruptible};
use crate::dispatch::terms::Terms;
use crate::error::ToolError;
use crate::guard::{Candidate, Claim, Demand, Objection, Phase};
use crate::messages::{Repeat, Setback};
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
    /// What takes its reservations off, if the body fails.
    pub release: Vec<Effect>,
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
            release: Vec::new(),
            revert: commit.revert,
        }
    }
}

/// Why a call has no result.
pub(super) struct Stopped {
    pub error: ToolError,
    /// The call as it waits for approval, if a guard asked for a person.
    pub pending: Option<Box<Pending>>,
    /// The declarations of the guards on history that refused it, or called for a person.
    pub guards: Vec<String>,
}

impl From<ToolError> for Stopped {
    fn from(error: ToolError) -> Self {
        Self {
            error,
            pending: None,
            guards: Vec::new(),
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
    let is_free = !call.guards.can_refuse()
        && (decoded.readable.is_none() || !call.is_read_by_guards())
        && terms.approved().is_none()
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
    let session = call.session;
    let ready = Arc::new(decoded.ready);
    let waived = terms
        .approved()
        .map_or(&[][..], |approved| &approved.asked_by);
    let candidate = Candidate {
        tool: call.tool().name(),
        values: values(decoded.readable.as_deref(), &call.tool().input),
        ready: &ready,
        state: &call.binding().state,
        pool: session.settings().pool.as_ref(),
        caller: session.dispatcher.caller.as_deref(),
        context: &session.context,
        has_a_conversation: session.account.scope.is_a_conversation(),
        now: session.account.time().now,
        id: OnceLock::new(),
        waived,
        receipts: terms.receipts.as_deref(),
        others: &*session.dispatcher.tools,
    };
    let grant = pass_guards(call, candidate, terms).await?;
    decoded.ready = Arc::into_inner(ready)
        .ok_or_else(|| ToolError::internal("a rule still holds the arguments"))?;
    Ok(Admitted { decoded, grant })
}

async fn pass_guards(
    call: Resolved<'_>,
    mut candidate: Candidate<'_>,
    terms: &Terms,
) -> Result<Grant, Stopped> {
    let mut asking = Vec::new();
    if is_judged(call.guards) {
        // Nothing is used up yet, since a rule may still refuse.
        try_out(call, &candidate, Phase::History).await?;
        asking = consult_rules(call, &candidate).await?;
        // A window starts with the body, and the rules may have taken a while.
        candidate.now = call.session.account.time().now;
    }
    if asking.is_empty() && terms.behind.is_none() {
        match obtain(call, &candidate, terms).await? {
            Admission::Granted(grant) => return Ok(grant),
            Admission::Asks(guards) => asking = guards,
        }
    } else {
        // Nobody is asked about a call that would be refused.
        asking.extend(try_out(call, &candidate, Phase::Count).await?);
    }
    if asking.is_empty()
        && let Some(earlier) = &terms.behind
    {
        return Err(earlier.refusal_of_later_calls(candidate.language()).into());
    }
    let pending = hold(call, &candidate, terms, &asking).await?;
    Err(Stopped {
        error: ToolError::setback("approval_required", Setback::AwaitingApproval),
        pending: Some(Box::new(pending)),
        guards: asking,
    })
}

async fn consult_rules<'a>(
    call: Resolved<'a>,
    candidate: &'a Candidate<'a>,
) -> Result<Vec<String>, ToolError> {
    let asking = judge(call.guards, candidate);
    let context = &call.session.context;
    match interruptible(asking, call.guards.time_limit_ms(), context.cancelled()).await {
        Ok(_) if context.is_cancelled() => Err(cancelled_in_time()),
        Ok(asking) => asking,
        Err(by) => Err(interrupted(by, Repeat::NeverRan)),
    }
}

/// What the store says to a claim that no guard refuses.
enum Admission {
    Granted(Grant),
    /// The guards with these declarations call for a person.
    Asks(Vec<String>),
}

/// Uses nothing up. Gives the guards up to the phase `last` that call for a person.
async fn try_out<'a>(
    call: Resolved<'a>,
    candidate: &'a Candidate<'a>,
    last: Phase,
) -> Result<Vec<String>, Stopped> {
    let mut claim = Claim::default();
    call.guards.add_demands(&mut claim, candidate, last)?;
    let transaction = claim.dry_run();
    if !transaction.checks.is_empty()
        && let Admission::Asks(guards) = ask_the_store(call, &claim, &transaction).await?
    {
        return Ok(guards);
    }
    Ok(Vec::new())
}

async fn obtain<'a>(
    call: Resolved<'a>,
    candidate: &'a Candidate<'a>,
    terms: &Terms,
) -> Result<Admission, Stopped> {
    let mut claim = Claim::default();
    if let Some(approved) = terms.approved() {
        claim.add(None, take_approval(&approved.id));
    }
    call.guards
        .add_demands(&mut claim, candidate, Phase::Count)?;
    claim.add(None, call.entry.watchers.demand(candidate)?);
    let transaction = claim.transaction();
    if !transaction.checks.is_empty() || !transaction.effects.is_empty() {
        return ask_the_store(call, &claim, &transaction).await;
    }
    let mut grant = Grant::default();
    // Only the stamp is wanted. Without it the lookup still runs, and permits nothing.
    if call.entry.watchers.is_ordered() {
        match call.session.account.commit(&transaction).await {
            Ok(commit) => grant = commit.into(),
            Err(error) => tracing::warn!(%error, "a lookup will not be stored"),
        }
    }
    Ok(Admission::Granted(grant))
}

/// An approval is spent in one transaction with the rest, so that all or none of them are.
fn take_approval(id: &str) -> Demand<'static> {
    Demand {
        checks: vec![Check::Holds { key: id.to_owned() }],
        effects: vec![Effect::Take { key: id.to_owned() }],
        is_a_reservation: false,
        refusal: Some(Box::new(|_| not_waiting())),
    }
}

async fn ask_the_store(
    call: Resolved<'_>,
    claim: &Claim<'_>,
    transaction: &Transaction,
) -> Result<Admission, Stopped> {
    match call
        .session
        .account
        .transact(transaction)
        .await
        .map_err(unavailable)?
    {
        Verdict::Committed(commit) => {
            let mut grant = Grant::from(commit);
            grant.release = claim.release();
            Ok(Admission::Granted(grant))
        }
        Verdict::Refused(failures) => match claim.objection(failures) {
            Objection::Asks(guards) => Ok(Admission::Asks(guards)),
            Objection::Refusal { error, guard } => Err(Stopped {
                error,
                pending: None,
                guards: guard.into_iter().collect(),
            }),
        },
    }
}
