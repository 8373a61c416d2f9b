//! The calls of one model turn.

use super::futures::join_all;
use super::outcome::Outcome;
use super::path::Attempt;
use super::session::Session;
use crate::error::ToolError;

const MAX_CONCURRENT: usize = 32;

/// One call as a model made it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Call {
    /// The provider's id for it. It may be empty or repeated.
    pub id: String,
    /// The tool's name.
    pub name: String,
    /// The arguments as JSON text.
    pub arguments: String,
}

impl Call {
    /// A call with these parts.
    pub fn new(
        id: impl Into<String>,
        name: impl Into<String>,
        arguments: impl Into<String>,
    ) -> Self {
        Self {
            id: id.into(),
            name: name.into(),
            arguments: arguments.into(),
        }
    }
}

impl Session {
    /// Runs the calls of one model turn, and gives one outcome for each, in order.
    ///
    /// Read-only calls that are next to each other run concurrently, 32 at a time; the rest run in
    /// order. No call counts as a prerequisite of another in the batch, since the model has not
    /// seen its result.
    pub fn batch<'a>(
        &'a self,
        calls: &'a [Call],
    ) -> impl Future<Output = Vec<Outcome>> + Send + 'a {
        self.screened_batch(calls, vec![None; calls.len()])
    }

    /// A batch in which the calls that have a refusal get that instead of running.
    pub(crate) fn screened_batch<'a>(
        &'a self,
        calls: &'a [Call],
        refusals: Vec<Option<ToolError>>,
    ) -> impl Future<Output = Vec<Outcome>> + Send + 'a {
        let is_read_only = |call: &Call| {
            self.dispatcher
                .tools
                .meant(&call.name)
                .is_some_and(|entry| entry.tool.is_read_only())
        };
        let attempt = |(call, refusal): (&'a Call, _)| {
            (
                is_read_only(call),
                Attempt::new(self, &call.name, &call.arguments),
                refusal,
            )
        };
        let attempts: Vec<(bool, Attempt<'a>, Option<ToolError>)> =
            calls.iter().zip(refusals).map(attempt).collect();
        async move {
            let (mut outcomes, mut lookups) = (Vec::new(), Vec::new());
            let mut attempts = attempts.into_iter().peekable();
            while let Some(first) = attempts.next() {
                let mut group = vec![first];
                while group[0].0
                    && group.len() < MAX_CONCURRENT
                    && let Some(next) = attempts.next_if(|next| next.0)
                {
                    group.push(next);
                }
                let runs: Vec<_> = group
                    .into_iter()
                    .map(|(_, attempt, refusal)| run_or_refuse(attempt, refusal))
                    .collect();
                for (outcome, made) in join_all(runs).await {
                    outcomes.push(outcome);
                    lookups.extend(made);
                }
            }
            if !lookups.is_empty() {
                self.remember(&lookups).await;
            }
            outcomes
        }
    }
}

async fn run_or_refuse(attempt: Attempt<'_>, refusal: Option<ToolError>) -> (Outcome, Vec<String>) {
    match refusal {
        Some(error) => (attempt.refuse(error), Vec::new()),
        None => attempt.run().await,
    }
}
