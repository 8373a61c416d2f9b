//! One call, from its name and arguments to its outcome.

use std::any::Any;
use std::panic::AssertUnwindSafe;

use futures_util::FutureExt;
use tracing::Instrument;

use super::admit::{Stopped, admit};
use super::audit::Record;
use super::commit::{Committed, Standing, Timing, commit};
use super::decode::decode;
use super::execute::execute;
use super::gate::Gate;
use super::outcome::Outcome;
use super::resolve::resolve;
use super::session::Session;
use super::terms::Terms;
use crate::error::ToolError;
use crate::messages::{Language, Note, Setback};
use crate::util::text::shorten;

impl Session {
    /// Checks a call and, if it passes, runs it. `arguments` is the JSON text as the model sent it.
    ///
    /// Whatever goes wrong, a panic included, is an [`Outcome`].
    pub fn call<'a>(
        &'a self,
        name: &'a str,
        arguments: &'a str,
    ) -> impl Future<Output = Outcome> + Send + 'a {
        Attempt::new(self, name, arguments)
            .run()
            .map(|finished| finished.outcome)
    }

    /// [`call`](Self::call) for a program without an executor. It blocks the thread, and a body
    /// that needs a particular runtime, such as tokio's, does not get one.
    pub fn call_blocking(&self, name: &str, arguments: &str) -> Outcome {
        pollster::block_on(self.call(name, arguments))
    }
}

/// A call on its way. It exists before its future is first polled, so that even a future that is
/// dropped at once leaves an audit line.
pub(crate) struct Attempt<'a> {
    session: &'a Session,
    name: &'a str,
    text: &'a str,
    terms: Terms,
    timing: Timing,
    record: Record<'a>,
}

pub(crate) struct Finished {
    pub outcome: Outcome,
    pub(super) standing: Standing,
    /// The declarations of the guards on history that refused it, or called for a person.
    #[cfg_attr(not(feature = "tooling"), expect(dead_code))]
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
        let resolved = resolve(self.session, self.name, &mut self.record.repairs)?;
        let decoded = decode(resolved, self.text, terms, &mut self.record.repairs)?;
        let admitted = match admit(decoded, terms).await {
            Ok(admitted) => admitted,
            Err(stopped) => return Err(self.end_approval(stopped).await),
        };
        let executed = execute(admitted, &mut self.record, terms.trail.as_ref()).await?;
        self.record
            .note_result(&executed.result, terms.trail.as_ref());
        Ok(commit(executed, terms.new_receipt.as_deref(), &self.timing).await)
    }

    /// Goes through the stages, and then through the audit, however they ended.
    pub(crate) async fn run(mut self) -> Finished {
        let span = tracing::info_span!(
            "tool_call",
            tool = ?shorten(self.name, 128),
            session = ?self.session.id(),
            outcome = tracing::field::Empty
        );
        let pass = self.session.dispatcher.gate.as_ref().map(Gate::enter);
        let ending = if let Some(None) = pass {
            Err(ToolError::setback("overloaded", Setback::Overloaded)
                .retryable()
                .into())
        } else {
            let stages = AssertUnwindSafe(self.stages()).catch_unwind();
            match stages.instrument(span.clone()).await {
                Ok(ending) => ending,
                Err(panic) => Err(span.in_scope(|| panicked(&*panic)).into()),
            }
        };
        let finished = self.finish(ending);
        span.record("outcome", finished.outcome.code());
        self.record.close(&finished.outcome).await;
        finished
    }

    /// Ends the call with the host's own refusal.
    pub(crate) async fn refuse(mut self, error: ToolError) -> Finished {
        let finished = self.finish(Err(error.into()));
        self.record.close(&finished.outcome).await;
        finished
    }

    fn finish(&mut self, ending: Result<Committed, Stopped>) -> Finished {
        let language = self.session.language();
        let mut finished = match ending {
            Ok(committed) => Finished::after_its_body(committed, language),
            Err(stopped) => Finished::before_its_body(stopped, language),
        };
        finished.outcome.error_form = self.session.settings().error_form;
        finished.outcome.repairs = std::mem::take(&mut self.record.repairs);
        if let Some(trail) = &self.terms.trail {
            trail.note_end(finished.outcome.clone());
        }
        finished
    }

    /// An approved call that a guard refuses is decided. One that could not be judged still waits.
    async fn end_approval(&self, stopped: Stopped) -> Stopped {
        let Some(held) = self.terms.approved() else {
            return stopped;
        };
        let error = &stopped.error;
        if stopped.pending.is_some() || (error.is_retryable() && !error.has_a_known_outcome()) {
            return stopped;
        }
        match Box::pin(self.session.account.take_pending(&held.id)).await {
            Ok(()) => stopped,
            // The refusal may be only the effect of another approval of the same call.
            Err(error) => error.into(),
        }
    }

    pub(crate) fn new(session: &'a Session, name: &'a str, text: &'a str) -> Self {
        Self {
            session,
            name,
            text,
            terms: Terms::default(),
            timing: Timing::AtOnce,
            record: Record::open(session, name, text),
        }
    }

    pub(crate) fn with_terms(self, terms: Terms) -> Self {
        Self { terms, ..self }
    }

    pub(crate) fn with_timing(self, timing: Timing) -> Self {
        Self { timing, ..self }
    }
}

fn panicked(payload: &(dyn Any + Send)) -> ToolError {
    let message = match payload.downcast_ref::<String>() {
        Some(formatted) => formatted,
        None => *payload.downcast_ref::<&str>().unwrap_or(&"no message"),
    };
    ToolError::internal(format_args!("panic: {message}"))
}
