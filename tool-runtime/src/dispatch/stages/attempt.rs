//! One call, from its name and arguments to its outcome.

use std::any::Any;
use std::panic::AssertUnwindSafe;
use std::pin::pin;

use futures_util::FutureExt;
use tracing::{Instrument, Span};

use super::admit::{Passed, admit};
use super::audit::{AuditRecord, AuditedPending};
use super::commit::{Committed, Standing, commit};
use super::decode::decode;
use super::execute::execute;
use super::resolve::resolve;
use super::stopped::Stopped;
use crate::catalog::Target;
use crate::dispatch::decision::Decision;
use crate::dispatch::gate::GatePass;
use crate::dispatch::outcome::Outcome;
use crate::dispatch::pending::Pending;
use crate::dispatch::session::Session;
use crate::dispatch::span::{self, Side};
use crate::dispatch::terms::{Answer, Terms};
use crate::dispatch::timing::Timing;
use crate::error::ToolError;
use crate::messages::{Language, Note, Refusal, Setback};
use crate::output::Output;

/// A call on its way. It exists before its future is first polled, so that even a future that is
/// dropped at once leaves an audit line.
pub(in crate::dispatch) struct Attempt<'a> {
    session: &'a Session,
    name: &'a str,
    text: &'a str,
    terms: Terms,
    record: AuditRecord<'a>,
    /// It is empty unless a provider has given one.
    call_id: &'a str,
    is_own_span: bool,
    /// It is held until the audit line is written, so that a process which stops waits for that.
    pass: Option<GatePass<'a>>,
}

pub(crate) struct Finished {
    pub outcome: Outcome,
    pub(in crate::dispatch) standing: Standing,
    /// The declarations of the guards that refused it, or called for a person.
    pub stopped_by: Vec<String>,
}

impl Finished {
    fn after_its_body(committed: Committed, language: Language) -> Self {
        let mut outcome = Outcome::of(committed.result.map_err(ToolError::of_a_body), language);
        if committed.standing == Standing::NotStored {
            outcome.warn(Note::LookupNotStored);
        }
        for warning in committed.warnings {
            outcome.warn(warning);
        }
        Self {
            outcome,
            standing: committed.standing,
            stopped_by: Vec::new(),
        }
    }

    fn before_its_body(stopped: Stopped, language: Language) -> Self {
        let mut outcome = Outcome::of(Err(stopped.error.shortened()), language);
        outcome.pending = stopped.pending;
        Self {
            outcome,
            standing: Standing::NotALookup,
            stopped_by: stopped.guards,
        }
    }

    /// Whether the call now counts as a lookup.
    #[cfg(feature = "mcp")]
    pub(crate) fn is_remembered(&self) -> bool {
        self.standing == Standing::Stored
    }
}

impl<'a> Attempt<'a> {
    /// The stages of a call. Each takes what only the one before it can make.
    async fn stages(&mut self) -> Result<Committed, Stopped> {
        let terms = &self.terms;
        let mut resolved = resolve(self.session, self.name, &mut self.record.repairs)?;
        let own_context = resolved.own_context();
        resolved.context = own_context.as_deref().unwrap_or(resolved.context);
        if let Timing::AfterTheBatch(batch) = &terms.timing
            && !resolved.tool().is_read_only()
        {
            Box::pin(batch.before_a_write(self.session, resolved.tool())).await?;
        }
        let decoded = decode(&resolved, self.text, &mut self.record.repairs)?;
        let admitted = match admit(decoded, terms).await {
            Ok(Passed::Admitted(admitted)) => admitted,
            Ok(Passed::Repeat(output)) => return Ok(Box::pin(self.repeat(output)).await),
            Err(stopped) => return Err(self.end_approval(stopped).await),
        };
        let executed = execute(admitted, &mut self.record, terms.tracker.as_ref()).await?;
        if let Err(error) = &executed.result {
            let guard = executed.call.guards.behind(error.code());
            self.record.guards.extend(guard);
        }
        self.record
            .note_result(&executed.result, terms.tracker.as_ref());
        Ok(commit(executed, terms.new_receipt.as_deref(), &terms.timing).await)
    }

    /// Goes through the stages, and then through the audit, however they ended.
    pub(in crate::dispatch) async fn run(&mut self) -> Finished {
        let ending = self.guarded_stages().await;
        // The call waits already, and someone has decided it since it was last sent.
        if let Err(Stopped {
            pending: Some(pending),
            ..
        }) = &ending
            && pending.decision().is_some()
            && self.terms.behind.is_none()
        {
            self.record.repairs.clear();
            return Box::pin(self.answer(pending, Answer::AsDecided)).await;
        }
        self.end(ending).await
    }

    /// Carries out an answer about `pending`, which is this call. A denial from outside stands.
    pub(in crate::dispatch) async fn answer(
        &mut self,
        pending: &Pending,
        answer: Answer<'_>,
    ) -> Finished {
        if let Answer::Deny { reason } = answer {
            return self.deny(pending, reason).await;
        }
        if pending.denial().is_some() {
            return self.deny(pending, "").await;
        }
        self.note_pending(pending, pending.decision());
        if matches!(answer, Answer::AsDecided) && pending.decision().is_none() {
            let waiting = Stopped::waiting(pending.clone(), &self.terms);
            return self.end(Err(waiting)).await;
        }

        let session = self.session;
        let ending = self.approved_stages(pending).await;
        let is_denied =
            matches!(&ending, Err(stopped) if stopped.error.code() == "approval_denied");
        // Staff may have denied the call since it was read.
        if (is_denied || self.record.is_repeat)
            && let Ok(now) = session.find_pending(pending.id()).await
            && now.denial().is_some()
        {
            self.record.is_repeat = false;
            return self.deny(&now, "").await;
        }
        if is_denied {
            // The line must not put a denial down to whoever approved the call.
            self.note_pending(pending, None);
        }
        let finished = self.end(ending).await;
        let outcome = &finished.outcome;
        if outcome.is_ok() || outcome.pending().is_some() {
            session.account.step_aside(pending, outcome.pending()).await;
        }
        finished
    }

    /// Drops `pending`. The model is told `reason`, unless a denial from outside has come first.
    async fn deny(&mut self, pending: &Pending, reason: &str) -> Finished {
        self.note_pending(pending, pending.denial());
        let dropped = match self.session.drop_denied(pending).await {
            Ok(dropped) => dropped,
            Err(error) => return self.refuse(error).await,
        };
        self.note_pending(&dropped, dropped.denial());
        let reason = match dropped.denial() {
            Some(denial) => denial.reason(),
            None => Some(reason),
        };
        let reason = reason.filter(|reason| !reason.is_empty());
        let language = self.session.language();
        let error = ToolError::refusal("approval_denied", Refusal::Denied { reason }, language);
        self.refuse(error).await
    }

    /// Gives the audit line the call's id, and the decision from outside that is carried out.
    fn note_pending(&mut self, pending: &Pending, decision: Option<&Decision>) {
        self.record.pending = Some(Box::new(AuditedPending {
            id: pending.id.clone(),
            decision: decision.cloned(),
        }));
    }

    async fn approved_stages(&mut self, pending: &Pending) -> Result<Committed, Stopped> {
        self.session.check_approvable(pending).await?;
        self.terms.approved = Some(Box::new(pending.clone()));
        if self.terms.receipts.is_none() {
            self.terms.receipts.clone_from(&pending.receipts);
        }
        self.guarded_stages().await
    }

    /// The stages, inside the call's span, unless the process is stopping. A panic is an error.
    async fn guarded_stages(&mut self) -> Result<Committed, Stopped> {
        if let Some(gate) = &self.session.dispatcher.gate
            && self.pass.is_none()
        {
            let overloaded = || ToolError::setback("overloaded", Setback::Overloaded).retryable();
            self.pass = Some(gate.enter().ok_or_else(overloaded)?);
        }
        let span = self.span().clone();
        // The stages are pinned, so that the future around them holds a pointer and not a copy.
        let ending = if span.is_disabled() {
            AssertUnwindSafe(pin!(self.stages())).catch_unwind().await
        } else {
            let traced = Box::pin(self.stages().instrument(span.clone()));
            AssertUnwindSafe(traced).catch_unwind().await
        };
        ending.unwrap_or_else(|panic| Err(span.in_scope(|| panicked(&*panic)).into()))
    }

    /// The host's span for the call, or else one of its own.
    fn span(&mut self) -> &Span {
        self.terms.span.get_or_insert_with(|| {
            let span = span::of_a_tool(&self.session.dispatcher.tools, self.name, Side::Internal);
            span::note_call_id(&span, self.call_id);
            span
        })
    }

    async fn end(&mut self, ending: Result<Committed, Stopped>) -> Finished {
        let finished = self.finish(ending);
        let (session, name, text) = (self.session, self.name, self.text);
        let is_own_span = self.is_own_span;
        let span = self.span();
        span::note_end(span, session, name, text, &finished.outcome);
        // A host that has opened the span says itself how its request ended.
        if is_own_span && !finished.outcome.is_ok() {
            span::note_error(span, finished.outcome.code());
        }
        self.record.close(&finished.outcome).await;
        finished
    }

    /// Gives the call the id that its provider gave it.
    pub(in crate::dispatch) fn with_call_id(mut self, id: &'a str) -> Self {
        self.call_id = id;
        self
    }

    /// Makes the call wait its turn behind an earlier write that waits for approval.
    pub(in crate::dispatch) fn put_behind(&mut self, earlier: &Pending) {
        self.terms.behind = Some(Box::new(earlier.clone()));
    }

    /// Ends the call with the host's own refusal.
    pub(in crate::dispatch) async fn refuse(&mut self, error: ToolError) -> Finished {
        self.end(Err(error.into())).await
    }

    fn finish(&mut self, ending: Result<Committed, Stopped>) -> Finished {
        let language = self.session.language();
        let mut finished = match ending {
            Ok(committed) => Finished::after_its_body(committed, language),
            Err(stopped) => Finished::before_its_body(stopped, language),
        };
        self.record.guards.extend_from_slice(&finished.stopped_by);
        if let Some(pending) = finished.outcome.pending() {
            self.note_pending(pending, None);
        }
        finished
            .outcome
            .note_found(&self.session.dispatcher.tools, self.name);
        finished.outcome.is_repeat = self.record.is_repeat;
        finished.outcome.error_form = self.session.settings().error_form;
        finished.outcome.repairs = std::mem::take(&mut self.record.repairs);
        if let Timing::AfterTheBatch(batch) = &self.terms.timing
            && !finished.outcome.is_ok()
            && finished.outcome.pending().is_none()
        {
            // A name that no tool has may have been meant for a write.
            let entry = self.session.dispatcher.tools.meant(self.name);
            if entry.is_none_or(|entry| !entry.tool.is_read_only()) {
                batch.note_failed_write(self.name, finished.outcome.code() == "approval_denied");
            }
        }
        if let Some(tracker) = &self.terms.tracker {
            tracker.note_end(finished.outcome.clone());
        }
        finished
    }

    /// The call has succeeded before, so an approval of it has nothing left to permit.
    async fn repeat(&mut self, output: Output) -> Committed {
        self.record.is_repeat = true;
        if let Some(approved) = self.terms.approved() {
            // If it stays, it can only lead to another repeat, or to its denial.
            _ = self.session.account.take_approved(&approved.id).await;
        }
        Committed::repeat(output)
    }

    /// An approved call that a guard refuses is decided. One that could not be judged still waits.
    async fn end_approval(&self, stopped: Stopped) -> Stopped {
        let Some(approved) = self.terms.approved() else {
            return stopped;
        };
        let error = &stopped.error;
        let may_pass_later = error.is_a_breakdown() || error.code() == "in_progress";
        if stopped.pending.is_some() || (error.is_retryable() && may_pass_later) {
            return stopped;
        }
        match Box::pin(self.session.account.take_approved(&approved.id)).await {
            Ok(()) => stopped,
            // The refusal may be only the effect of another approval of the same call.
            Err(error) => error.into(),
        }
    }

    #[inline]
    pub(in crate::dispatch) fn new(
        session: &'a Session,
        name: &'a str,
        text: &'a str,
        terms: Terms,
    ) -> Self {
        let Target {
            name,
            arguments: text,
        } = session.dispatcher.tools.target(name, text);
        Self {
            session,
            name,
            text,
            is_own_span: terms.span.is_none(),
            terms,
            record: AuditRecord::open(session, name, text),
            call_id: "",
            pass: None,
        }
    }
}

fn panicked(payload: &(dyn Any + Send)) -> ToolError {
    let message = match payload.downcast_ref::<String>() {
        Some(formatted) => formatted,
        None => *payload.downcast_ref::<&str>().unwrap_or(&"no message"),
    };
    ToolError::internal(format_args!("panic: {message}"))
}
