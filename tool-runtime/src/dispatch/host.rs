//! The door through which every call enters, from a program, an MCP server, rig or the loop.
//!
//! A host says what it wants as an [`Action`], and what it adds to that as [`Terms`]. The public
//! methods here are the same actions with no terms.

use futures_util::FutureExt;
use futures_util::future::Either;

use super::batch::Planned;
use super::call::Call;
use super::outcome::Outcome;
use super::session::Session;
use super::stages::attempt::{Attempt, Finished};
use super::terms::{Answer, Terms};
use super::timing::Batch;
use crate::error::ToolError;

/// What a host asks of a session. Each action ends with an outcome and an audit line.
pub(crate) enum Action<'a> {
    /// Checks a call and, if it passes, runs it.
    #[cfg_attr(
        not(any(feature = "mcp", feature = "rig", feature = "tooling")),
        expect(dead_code)
    )]
    Call { name: &'a str, arguments: &'a str },
    /// Ends a call with the host's own refusal.
    #[cfg_attr(not(feature = "mcp"), expect(dead_code))]
    Refuse {
        name: &'a str,
        arguments: &'a str,
        error: ToolError,
    },
    /// Carries out a person's decision on the pending call `id`.
    Decide { id: &'a str, decision: Answer<'a> },
}

impl Session {
    /// Checks a call and, if it passes, runs it. `arguments` is the JSON text as the model sent it.
    ///
    /// Whatever goes wrong, a panic included, is an [`Outcome`].
    pub fn call<'a>(
        &'a self,
        name: &'a str,
        arguments: &'a str,
    ) -> impl Future<Output = Outcome> + Send + 'a {
        // This goes round `submit`, since each wrapper moves the whole future once more.
        let mut attempt = Attempt::new(self, name, arguments, Terms::default());
        async move { attempt.run().await.outcome }
    }

    /// [`call`](Self::call) for a program without an executor. It blocks the thread, and a body
    /// that needs a particular runtime, such as tokio's, does not get one.
    pub fn call_blocking(&self, name: &str, arguments: &str) -> Outcome {
        pollster::block_on(self.call(name, arguments))
    }

    /// Runs the calls of one model turn, and gives one outcome for each, in order.
    ///
    /// Read-only calls that are next to each other run concurrently, 32 at a time; the rest run in
    /// order. No call counts as a prerequisite of another in the batch, since the model has not
    /// seen its result. Once a write waits for approval, no later write runs: it is refused, or
    /// waits behind that one if it needs approval too. Once a write has failed or been refused, no
    /// later destructive call runs.
    pub fn batch<'a>(
        &'a self,
        calls: &'a [Call],
    ) -> impl Future<Output = Vec<Outcome>> + Send + 'a {
        let plan = calls.iter().map(|call| Planned {
            call,
            refusal: None,
            tracker: None,
        });
        self.submit_batch(plan.collect(), Batch::default())
    }

    /// Runs a pending call, after checking its other guards again. Each is decided once: an id
    /// that is unknown, expired or already decided gives `approval_denied`.
    ///
    /// A `within` on a prerequisite is judged for the time when the call was held. A call that someone
    /// else has [denied](crate::Dispatcher::decide) is dropped.
    ///
    /// An approval waives only the guards that asked for it. If another asks now, the outcome has a
    /// new pending call.
    ///
    /// The call goes on waiting if this session lacks its tool, if an earlier write of its batch
    /// still waits, or if it is cancelled or the store fails before the body starts. A destructive
    /// call is refused if such a write was approved and has not succeeded.
    pub async fn approve(&self, id: &str) -> Outcome {
        self.decide(id, Answer::Approve, Terms::default())
            .await
            .outcome
    }

    /// Drops a pending call. The outcome tells the model, with `reason` unless that is empty.
    ///
    /// The call goes on waiting if this session lacks its tool.
    pub async fn deny(&self, id: &str, reason: &str) -> Outcome {
        self.decide(id, Answer::Deny { reason }, Terms::default())
            .await
            .outcome
    }

    /// Carries out what someone has [decided](crate::Dispatcher::decide) about a pending call: it
    /// runs an approved call as [`approve`](Self::approve) does, and drops a denied one. If nobody has
    /// decided yet, the outcome is `approval_required` again.
    pub async fn resume(&self, id: &str) -> Outcome {
        self.decide(id, Answer::AsDecided, Terms::default())
            .await
            .outcome
    }

    /// Carries out one action. A call has its audit line even if the future is never polled.
    pub(crate) fn submit<'a>(
        &'a self,
        action: Action<'a>,
        terms: Terms,
    ) -> impl Future<Output = Finished> + Send + 'a {
        // The rare actions are boxed, so that the future of an ordinary call stays small.
        match action {
            Action::Call { name, arguments } => {
                let mut attempt = Attempt::new(self, name, arguments, terms);
                Either::Left(async move { attempt.run().await })
            }
            Action::Refuse {
                name,
                arguments,
                error,
            } => {
                let mut attempt = Attempt::new(self, name, arguments, terms);
                Either::Right(async move { attempt.refuse(error).await }.boxed())
            }
            Action::Decide { id, decision } => {
                Either::Right(self.decide(id, decision, terms).boxed())
            }
        }
    }

    async fn decide(&self, id: &str, decision: Answer<'_>, terms: Terms) -> Finished {
        let pending = match self.find_pending(id).await {
            Ok(pending) => pending,
            Err(error) => return Attempt::new(self, "", "", terms).refuse(error).await,
        };
        let mut attempt = Attempt::new(self, &pending.tool, &pending.arguments, terms);
        attempt.answer(&pending, decision).await
    }
}
