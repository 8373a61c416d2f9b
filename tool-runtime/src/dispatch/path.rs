//! The one path of a call:
//!
//! name, size and depth, decode and check, prerequisites, rules, limits, approval, body,
//! output budget, remember, audit.

use std::pin::pin;

use tracing::Instrument;

use super::approval::Pending;
use super::audit::Record;
use super::futures::{Interrupted, catch_panic, interruptible};
use super::outcome::Outcome;
use super::session::Session;
use crate::catalog::describe::duration;
use crate::catalog::{Decoded, Tool};
use crate::error::{Repair, ToolError};
use crate::output::Output;

/// A call on its way. It exists before its future is first polled, so that even a future that is
/// dropped at once leaves an audit line.
pub(crate) struct Attempt<'a> {
    pub(super) session: &'a Session,
    name: &'a str,
    arguments: &'a str,
    record: Record<'a>,
    /// A person has approved exactly these arguments.
    pub(super) approved: bool,
    /// Without a conversation, the receipt that was sent for each prerequisite.
    pub receipts: Option<Vec<String>>,
    /// The receipt that this call's success will be remembered under.
    pub issues_receipt: Option<String>,
    /// The id to hold the call under if it needs approval, in place of a random one.
    pub approval_id: Option<String>,
}

/// What a call leaves behind besides its result.
#[derive(Default)]
pub(super) struct Traces {
    pub repairs: Vec<Repair>,
    pub pending: Option<Box<Pending>>,
    /// The lookups that it counts as, once the model has its result.
    pub lookups: Vec<String>,
}

impl<'a> Attempt<'a> {
    pub(crate) fn new(session: &'a Session, name: &'a str, arguments: &'a str) -> Self {
        let record = Record::open(session, name, arguments);
        Self {
            session,
            name,
            arguments,
            record,
            approved: false,
            receipts: None,
            issues_receipt: None,
            approval_id: None,
        }
    }

    /// Ends the call with the host's own refusal.
    pub(crate) fn refuse(mut self, error: ToolError) -> Outcome {
        let outcome = Outcome::from(error.shortened());
        self.record.close(&outcome);
        outcome
    }

    pub(super) async fn run_and_remember(self) -> Outcome {
        self.run_and_report().await.0
    }

    /// Also says whether the call now counts as a lookup.
    pub(crate) async fn run_and_report(self) -> (Outcome, bool) {
        let session = self.session;
        let (outcome, lookups) = self.run().await;
        let remembered = !lookups.is_empty() && session.remember(&lookups).await;
        (outcome, remembered)
    }

    /// Gives the lookups to remember, which a batch does only when all its calls have ended.
    pub(super) async fn run(mut self) -> (Outcome, Vec<String>) {
        let span = tracing::info_span!(
            "tool_call",
            tool = ?crate::text::shorten(self.name, 128),
            session = ?self.session.id(),
            outcome = tracing::field::Empty
        );
        let mut traces = Traces::default();
        let result = catch_panic(pin!(self.steps(&mut traces)))
            .instrument(span.clone())
            .await;
        span.record(
            "outcome",
            result.as_ref().map_or_else(ToolError::code, |_| "ok"),
        );
        let outcome = Outcome {
            result: result.map_err(ToolError::shortened),
            repairs: traces.repairs,
            pending: traces.pending,
        };
        self.record.close(&outcome);
        (outcome, traces.lookups)
    }

    async fn steps(&self, traces: &mut Traces) -> Result<Output, ToolError> {
        let (settings, context) = (self.session.settings(), &self.session.context);
        let entry = self.session.dispatcher.tools.resolve(
            self.name,
            settings.reading.repair,
            &mut traces.repairs,
        )?;
        let (tool, limits) = (&*entry.tool, settings.limits(&entry.tool));
        let needs_json = !tool.guards.requires.is_empty()
            || tool.guards.approval.is_some()
            || !entry.key_sets.is_empty();
        let is_guarded = needs_json || !tool.guards.rules.is_empty() || limits.max_calls.is_some();
        let sent = tool
            .sent(self.arguments, &settings.reading)
            .filter(|_| !needs_json);

        let at_once = sent.filter(|_| !is_guarded && !context.is_cancelled());
        let (body, json) =
            match at_once.and_then(|sent| tool.handler.start(sent, &*settings.state, context)) {
                Some(body) => (body, None),
                None => {
                    let decoded = match sent
                        .filter(|_| is_guarded)
                        .and_then(|sent| tool.handler.stream(sent))
                    {
                        Some(ready) => Decoded { ready, json: None },
                        None => {
                            let (ready, json) =
                                tool.read(self.arguments, &settings.reading, &mut traces.repairs)?;
                            Decoded {
                                ready,
                                json: Some(json),
                            }
                        }
                    };
                    if context.is_cancelled() {
                        return Err(interrupted(&Interrupted::Cancelled, None));
                    }
                    if is_guarded {
                        // Boxed, so that calls without guards do not carry the room for this future.
                        Box::pin(self.pass_guards(tool, &decoded, traces)).await?;
                    }
                    (decoded.ready.run(&*settings.state, context), decoded.json)
                }
            };

        let output = interruptible(
            body,
            limits.timeout_ms,
            context.control.cancellation.as_ref(),
        )
        .await
        .map_err(|why| interrupted(&why, Some(tool)))??;
        let output = match limits.max_output {
            Some(budget) => output
                .within(budget)
                .map_err(|size| too_large(tool, size, budget))?,
            None => output,
        };
        traces.lookups = json
            .map(|json| self.lookups(entry, &json))
            .unwrap_or_default();
        Ok(output)
    }
}

/// `started` is the tool, if its body had begun.
pub(super) fn interrupted(why: &Interrupted, started: Option<&Tool>) -> ToolError {
    let (code, event) = match why {
        Interrupted::After(limit) => (
            "timeout",
            format!("The call was stopped after {}", duration(*limit)),
        ),
        Interrupted::Cancelled => ("cancelled", "The call was cancelled".to_owned()),
    };
    match started {
        None => ToolError::new(
            code,
            format!("{event}, before it ran. It is safe to call again."),
        )
        .retryable(),
        Some(tool) if tool.is_idempotent() => {
            ToolError::new(code, format!("{event}. It is safe to call again.")).retryable()
        }
        Some(_) => ToolError::new(
            code,
            format!(
                "{event}, and its outcome is unknown: it may have taken effect. Do not repeat it; check the current state first."
            ),
        ),
    }
}

fn too_large(tool: &Tool, size: usize, budget: usize) -> ToolError {
    let next = if tool.is_idempotent() {
        "Make a narrower call, such as with a filter or fewer items."
    } else {
        "The call did take effect, so do not repeat it; use a narrower call to see the result."
    };
    ToolError::new(
        "output_too_large",
        format!("The result is {size} bytes, and the limit is {budget}. {next}"),
    )
    .retryable_if(tool.is_idempotent())
}
