//! The third stage: the guards decide whether the body may start.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, OnceLock};

use super::claims::{Admission, obtain, try_out};
use super::decode::{Decoded, values};
use super::grant::{Grant, LONGEST_RUN_MS};
use super::hold::{held_before, hold};
use super::judge::{is_judged, judge};
use super::observe::{Observation, wave_through};
use super::once::{NoGrant, Once};
use super::resolve::Resolved;
use super::stopped::Stopped;
use crate::dispatch::account::unavailable;
use crate::dispatch::interrupt::{cancelled_in_time, interrupted, interruptible};
use crate::dispatch::pending::Pending;
use crate::dispatch::terms::Terms;
use crate::error::ToolError;
use crate::guard::{Asker, Candidate, Kind, Phase};
use crate::json::Json;
use crate::messages::{Repeat, Setback};
use crate::output::Output;

const APPROVAL_REQUIRED: &str = "approval_required";

/// A call whose body may now start: its lookups are used up, and it is counted.
///
/// Only [`admit`] can make one, and only one of these can be executed.
pub(super) struct Admitted<'a> {
    decoded: Decoded<'a>,
    /// `None` for a call that needs nothing from the store.
    grant: Option<Box<Grant>>,
}

impl<'a> Admitted<'a> {
    pub(super) fn into_parts(self) -> (Decoded<'a>, Option<Box<Grant>>) {
        (self.decoded, self.grant)
    }
}

/// What comes of a call that no guard stops.
pub(super) enum Passed<'a> {
    Admitted(Admitted<'a>),
    /// It has succeeded before, with this result, and does not run again.
    Repeat(Output),
}

pub(super) async fn admit<'a>(decoded: Decoded<'a>, terms: &Terms) -> Result<Passed<'a>, Stopped> {
    let call = decoded.call;
    if call.session.context.is_cancelled() {
        return Err(cancelled_in_time().into());
    }
    let is_free = !call.guards.can_refuse()
        && (decoded.readable.is_none() || !call.is_read_by_guards())
        && terms.approved().is_none()
        && terms.behind.is_none();
    if is_free {
        let grant = None;
        return Ok(Passed::Admitted(Admitted { decoded, grant }));
    }
    // Boxed, so that the future of a call without guards stays small.
    Box::pin(admit_guarded(decoded, terms)).await
}

async fn admit_guarded<'a>(mut decoded: Decoded<'a>, terms: &Terms) -> Result<Passed<'a>, Stopped> {
    let call = decoded.call;
    let session = call.session;
    let settings = session.settings();
    settings.check_keys_for(call.entry).map_err(unavailable)?;
    // The rare paths are boxed here too, so that this future stays small.
    let mut old_keys = None;
    if settings.sends_digests_of_secrets(call.entry) && has_guards_on_history(call) {
        let held = Box::pin(session.account.old_keys()).await;
        old_keys = Some(held.map_err(unavailable)?);
    }
    let values = values(decoded.readable.as_deref(), &call.tool().input);
    let mut said = HashSet::new();
    if call.guards.listen_to_the_user() {
        let found = Box::pin(session.account.said_among(call.guards.to_be_said(values)));
        said = found.await.map_err(unavailable)?;
    }
    let ready = Arc::new(decoded.ready);
    let waived = terms
        .approved()
        .map_or(&[][..], |approved| &approved.asked_by);
    let mut every_guard = Vec::new();
    if settings.only_observes {
        every_guard.extend(call.guards.kinds().map(Kind::declaration));
    }
    let mut candidate = Candidate {
        tool: call.tool().name(),
        values,
        said,
        ready: &ready,
        state: &call.binding().state,
        pool: settings.pool.as_ref(),
        caller: session.dispatcher.caller.as_deref(),
        context: call.context,
        has_a_conversation: session.account.scope.is_a_conversation(),
        has_a_chosen_store: settings.is_store_chosen,
        windows: &settings.windows,
        tagged_tools: &settings.tagged_tools,
        found: Mutex::default(),
        old_keys,
        may_have_old_tallies: settings.store.may_have_old_tallies(),
        now: now(call).await?,
        held_at: terms.approved().map(Pending::held_at),
        longest_run_ms: LONGEST_RUN_MS.max(call.guards.time_limit_ms().unwrap_or(0)),
        id: OnceLock::new(),
        waived,
        receipts: terms.receipts.as_deref(),
        others: &*session.dispatcher.tools,
        borrowed: &call.entry.watchers.borrowed,
    };
    let mut passed = pass_all_guards(call, &mut candidate, terms).await;
    if settings.only_observes {
        // A call that would wait is taken to be approved, and so counts as it then would.
        if let Err(NoGrant::Stopped(stopped)) = &passed
            && stopped.error.code() == APPROVAL_REQUIRED
        {
            candidate.waived = &every_guard;
            let approved = pass_all_guards(call, &mut candidate, terms).await;
            let asked = std::mem::replace(&mut passed, approved);
            decoded.observed = decoded
                .observed
                .or_else(|| asked.err().map(|why| Observation::of(call, why.into())));
        }
        if let Err(why) = passed {
            decoded.observed = decoded
                .observed
                .or_else(|| Some(Observation::of(call, why.into())));
            passed = Ok(Box::pin(wave_through(call, &candidate)).await?);
        }
    }
    drop(candidate);
    let grant = match passed {
        Ok(grant) => Some(Box::new(grant)),
        Err(NoGrant::Repeat(output)) => return Ok(Passed::Repeat(output)),
        Err(NoGrant::Stopped(stopped)) => {
            return Err(unless_held_before(stopped, call, values.sent, terms).await);
        }
    };
    decoded.ready = Arc::into_inner(ready)
        .ok_or_else(|| ToolError::internal("a rule still holds the arguments"))?;
    Ok(Passed::Admitted(Admitted { decoded, grant }))
}

/// A call that a prerequisite refuses now goes on waiting, if it met the prerequisite when it was held.
async fn unless_held_before(
    stopped: Stopped,
    call: &Resolved<'_>,
    sent: &Json<'_>,
    terms: &Terms,
) -> Stopped {
    let mut prerequisites = call
        .guards
        .kinds()
        .filter(|guard| !guard.lookups().is_empty());
    let may_be_too_old = stopped.pending.is_none()
        && prerequisites.any(|guard| stopped.guards.contains(&guard.declaration()));
    if !may_be_too_old || terms.approved().is_some() || terms.behind.is_some() {
        return stopped;
    }
    match Box::pin(held_before(call, sent, terms)).await {
        Some(pending) => Stopped::waiting(pending, terms),
        None => stopped,
    }
}

/// Puts `once_per` around the other guards.
async fn pass_all_guards(
    call: &Resolved<'_>,
    candidate: &mut Candidate<'_>,
    terms: &Terms,
) -> Result<Grant, NoGrant> {
    let Some(once) = Once::of(call, candidate)? else {
        return pass_guards(call, candidate, terms, None).await;
    };
    Box::pin(once.check(candidate)).await?;
    let passed = pass_guards(call, candidate, terms, Some(&once)).await;
    // A call that came in between may have used up what this one lacks.
    if let Err(NoGrant::Stopped(stopped)) = &passed
        && stopped.pending.is_none()
        && !once.has_refused(stopped)
    {
        Box::pin(once.check(candidate)).await?;
    }
    passed
}

async fn pass_guards(
    call: &Resolved<'_>,
    candidate: &mut Candidate<'_>,
    terms: &Terms,
    once: Option<&Once<'_>>,
) -> Result<Grant, NoGrant> {
    let mut asking = Vec::new();
    if is_judged(call.guards) {
        // Nothing is used up yet, since a rule may still refuse.
        Box::pin(try_out(call, candidate, Phase::History)).await?;
        asking = Box::pin(consult_rules(call, candidate)).await?;
        // A window starts with the body, and the rules may have taken a while.
        candidate.now = now(call).await?;
    }
    if asking.is_empty() && terms.behind.is_none() {
        let records = match once {
            Some(once) => Box::pin(once.take(candidate)).await?,
            None => Grant::default(),
        };
        match obtain(call, candidate, terms).await? {
            Admission::Granted(mut grant) => {
                grant.absorb(records);
                return Ok(grant);
            }
            Admission::Asks(guards) => asking = guards,
        }
    } else {
        // Nobody is asked about a call that would be refused.
        asking.extend(Box::pin(try_out(call, candidate, Phase::Count)).await?);
    }
    Err(make_it_wait(call, candidate, terms, asking).await.into())
}

/// For a call that a guard would ask a person about, or that is behind a write which waits.
async fn make_it_wait(
    call: &Resolved<'_>,
    candidate: &Candidate<'_>,
    terms: &Terms,
    asking: Vec<Asker>,
) -> Stopped {
    if asking.is_empty()
        && let Some(earlier) = &terms.behind
    {
        return earlier.refusal_of_later_calls(candidate.language()).into();
    }
    let held = match call.session.settings().only_observes {
        true => Err(ToolError::setback(
            APPROVAL_REQUIRED,
            Setback::AwaitingApproval,
        )),
        false => Box::pin(hold(call, candidate, terms, &asking)).await,
    };
    let stopped = match held {
        Ok(pending) => Stopped::waiting(pending, terms),
        Err(error) => error.into(),
    };
    let guards = asking.into_iter().map(|one| one.declaration).collect();
    Stopped { guards, ..stopped }
}

fn has_guards_on_history(call: &Resolved<'_>) -> bool {
    let is_on_history = |guard: &dyn Kind| matches!(guard.phase(), Phase::History | Phase::Count);
    call.guards.kinds().any(is_on_history)
}

/// The time from which a window starts. A call that has no use for the store does not wait for it.
async fn now(call: &Resolved<'_>) -> Result<u64, ToolError> {
    let account = &call.session.account;
    if has_guards_on_history(call) || call.entry.watchers.watch_the_start() {
        return Ok(account.time().await.map_err(unavailable)?.now);
    }
    Ok(account.local_time().now)
}

async fn consult_rules<'a>(
    call: &'a Resolved<'a>,
    candidate: &'a Candidate<'a>,
) -> Result<Vec<Asker>, Stopped> {
    let asking = judge(call.guards, candidate);
    let context = &call.session.context;
    match interruptible(asking, call.guards.time_limit_ms(), context.cancelled()).await {
        Ok(_) if context.is_cancelled() => Err(cancelled_in_time().into()),
        Ok(asking) => Ok(asking?),
        Err(by) => Err(interrupted(by, Repeat::NeverRan).into()),
    }
}
