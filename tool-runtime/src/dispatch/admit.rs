//! The third stage: the guards decide whether the body may start.

use super::decode::Decoded;
use super::interrupt::{interrupted, interruptible};
use super::pending::{Held, Pending};
use super::resolve::Resolved;
use super::session::unavailable;
use super::terms::{Consent, Terms};
use crate::arguments::invalid_arguments;
use crate::error::{Problem, ToolError};
use crate::guard::{Candidate, Claim, Judgement, Phase, Values};
use crate::json::Json;
use crate::messages::{Interruption, Refusal, Repeat};
use crate::schema::Problems;
use crate::store::{Effect, Transaction, Verdict};
use crate::token;

/// The phases in which the application's code runs, or a person is called for.
const JUDGED: [Phase; 3] = [Phase::Argument, Phase::Rule, Phase::Approval];

/// A call whose body must now start: its lookups are used up, and it is counted.
///
/// Only [`admit`] can make one, and only one of these can be executed.
pub(super) struct Admitted<'a>(Decoded<'a>);

impl<'a> Admitted<'a> {
    pub(super) fn into_inner(self) -> Decoded<'a> {
        self.0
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
    if decoded.call.session.context.is_cancelled() {
        return Err(interrupted(Interruption::Cancellation, Repeat::NeverRan).into());
    }
    if decoded.call.policy.can_refuse() {
        Box::pin(pass_guards(&decoded, terms)).await?;
    }
    Ok(Admitted(decoded))
}

async fn pass_guards(decoded: &Decoded<'_>, terms: &Terms) -> Result<(), Stopped> {
    let call = decoded.call;
    let Resolved {
        session, policy, ..
    } = call;
    let candidate = Candidate {
        tool: call.tool().name(),
        values: Values {
            schema: &call.tool().input,
            json: decoded.arguments.json.as_ref().unwrap_or(&Json::Null),
        },
        ready: &*decoded.arguments.ready,
        state: &*session.settings().state,
        context: &session.context,
        is_approved: matches!(terms.consent, Consent::Given),
        receipts: terms.receipts.as_deref(),
        others: &*session.dispatcher.tools,
    };

    if policy.guards().any(|guard| JUDGED.contains(&guard.phase())) {
        // Nothing is used up yet, since a rule may still refuse.
        let history = policy.claim(&candidate, &[Phase::History]);
        ask_the_store(call, &history, history.dry_run()).await?;

        let cancellation = session.context.cancellation.as_ref();
        let ruling = match interruptible(
            judge(call, &candidate),
            policy.time_limit_ms(),
            cancellation,
        )
        .await
        {
            Ok(ruling) => ruling?,
            Err(by) => return Err(interrupted(by, Repeat::NeverRan).into()),
        };
        if ruling == Ruling::AskAPerson {
            let counts = policy.claim(&candidate, &[Phase::Count]);
            ask_the_store(call, &counts, counts.dry_run()).await?;
            return Err(hold(call, candidate.values.json, terms).await);
        }
    }
    let claim = policy.claim(&candidate, &[Phase::History, Phase::Count]);
    ask_the_store(call, &claim, claim.transaction()).await?;
    Ok(())
}

async fn ask_the_store(
    call: Resolved<'_>,
    claim: &Claim<'_>,
    transaction: Transaction,
) -> Result<(), ToolError> {
    if transaction.checks.is_empty() {
        return Ok(());
    }
    match call
        .session
        .transact(&transaction)
        .await
        .map_err(unavailable)?
    {
        Verdict::Committed { .. } => Ok(()),
        Verdict::Refused { check } => Err(claim.refusal(check)),
    }
}

#[derive(PartialEq)]
enum Ruling {
    Run,
    AskAPerson,
}

struct FaultyArgument {
    parameter: String,
    error: ToolError,
}

async fn judge<'a>(call: Resolved<'a>, candidate: &'a Candidate<'a>) -> Result<Ruling, ToolError> {
    let mut ruling = Ruling::Run;
    for phase in JUDGED {
        let mut faulty = Vec::new();
        for guard in call.policy.in_phase(phase) {
            let Some(judgement) = guard.judge(candidate) else {
                continue;
            };
            match judgement.await {
                Judgement::Pass => {}
                Judgement::Refuse(error) => return Err(error),
                Judgement::RefuseArgument { parameter, error } => {
                    faulty.push(FaultyArgument { parameter, error })
                }
                Judgement::AskAPerson => ruling = Ruling::AskAPerson,
            }
        }
        if !faulty.is_empty() {
            return Err(together(candidate.tool, &faulty));
        }
    }
    Ok(ruling)
}

/// One refusal for all the arguments that are at fault.
fn together(tool: &str, faulty: &[FaultyArgument]) -> ToolError {
    let mut problems = Problems::default();
    for FaultyArgument { parameter, error } in faulty {
        problems.add(|| Problem::new(parameter, error.message()));
    }
    match faulty {
        // It keeps its rule's own code and message.
        [only] => only.error.clone().with_problems(problems.listed),
        _ => invalid_arguments(tool, problems),
    }
}

/// Puts the call into the store, where it waits for a person.
async fn hold(call: Resolved<'_>, json: &Json<'_>, terms: &Terms) -> Stopped {
    let held = Held {
        id: match &terms.consent {
            #[cfg(feature = "mcp")]
            Consent::ToBeAskedAs(id) => id.clone(),
            _ => token::random::<16>(),
        },
        tool: call.tool().name.clone(),
        arguments: json.to_string(),
        at: call.session.time().now,
        receipts: terms.receipts.clone(),
    };
    let put = Transaction::of_effects(vec![Effect::Put(held.to_parcel())]);
    match call.session.transact(&put).await {
        Ok(_) => Stopped {
            error: ToolError::refusal("approval_required", Refusal::AwaitingApproval),
            pending: Some(Box::new(Pending(held))),
        },
        Err(error) => unavailable(error).into(),
    }
}
