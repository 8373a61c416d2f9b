//! One call, from its name and arguments to its outcome.

use std::any::Any;
use std::panic::AssertUnwindSafe;

use futures_util::FutureExt;
use tracing::Instrument;

use super::admit::{Stopped, admit};
use super::audit::Record;
use super::commit::{Committed, Timing, commit};
use super::decode::decode;
use super::execute::execute;
use super::outcome::Outcome;
use super::resolve::resolve;
use super::session::Session;
use super::terms::Terms;
use crate::error::ToolError;
use crate::text::shorten;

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
    timing: Timing<'a>,
    record: Record<'a>,
}

pub(crate) struct Finished {
    pub outcome: Outcome,
    /// Whether the call now counts as a lookup.
    #[cfg_attr(not(feature = "mcp"), expect(dead_code))]
    pub is_remembered: bool,
}

impl<'a> Attempt<'a> {
    /// The stages of a call. Each takes what only the one before it can make.
    async fn stages(&mut self) -> Result<Committed, Stopped> {
        let resolved = resolve(self.session, self.name, &mut self.record.repairs)?;
        let decoded = decode(resolved, self.text, &mut self.record.repairs)?;
        let admitted = admit(decoded, &self.terms).await?;
        let executed = execute(admitted).await?;
        self.record.note_success();
        Ok(commit(executed, &self.terms, self.timing).await)
    }

    /// Goes through the stages, and then through the audit, however they ended.
    pub(crate) async fn run(mut self) -> Finished {
        let span = tracing::info_span!(
            "tool_call",
            tool = ?shorten(self.name, 128),
            session = ?self.session.id(),
            outcome = tracing::field::Empty
        );
        let stages = AssertUnwindSafe(self.stages())
            .catch_unwind()
            .instrument(span.clone());
        let finished = match stages.await {
            Ok(ending) => self.audit(ending),
            Err(panic) => {
                let error = span.in_scope(|| panicked(&*panic));
                self.audit(Err(error.into()))
            }
        };
        span.record("outcome", finished.outcome.code());
        finished
    }

    fn audit(mut self, ending: Result<Committed, Stopped>) -> Finished {
        let repairs = std::mem::take(&mut self.record.repairs);
        let finished = match ending {
            Ok(Committed {
                output,
                is_remembered,
            }) => Finished {
                outcome: Outcome {
                    result: Ok(output),
                    repairs,
                    pending: None,
                },
                is_remembered,
            },
            Err(Stopped { error, pending }) => Finished {
                outcome: Outcome {
                    result: Err(error.shortened()),
                    repairs,
                    pending,
                },
                is_remembered: false,
            },
        };
        self.record.close(&finished.outcome);
        finished
    }

    pub(crate) fn new(session: &'a Session, name: &'a str, text: &'a str) -> Self {
        let record = Record::open(session, name, text);
        Self {
            session,
            name,
            text,
            terms: Terms::default(),
            timing: Timing::AtOnce,
            record,
        }
    }

    pub(crate) fn with_terms(self, terms: Terms) -> Self {
        Self { terms, ..self }
    }

    pub(super) fn with_timing(self, timing: Timing<'a>) -> Self {
        Self { timing, ..self }
    }

    /// Ends the call with the host's own refusal.
    pub(crate) fn refuse(self, error: ToolError) -> Finished {
        self.audit(Err(error.into()))
    }
}

fn panicked(payload: &(dyn Any + Send)) -> ToolError {
    let message = match payload.downcast_ref::<String>() {
        Some(formatted) => formatted,
        None => *payload.downcast_ref::<&str>().unwrap_or(&"no message"),
    };
    ToolError::internal(format_args!("panic: {message}"))
}
