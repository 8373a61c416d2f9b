//! The calls of one model turn.

use futures_util::future::join_all;

use super::attempt::Attempt;
use super::commit::{Deferred, Timing};
use super::outcome::Outcome;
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
        // The attempts are made now, so that each has an audit line even if it never gets its turn.
        let mut groups: Vec<Group<'a>> = Vec::new();
        for (call, refusal) in calls.iter().zip(refusals) {
            let entry = self.dispatcher.tools.meant(&call.name);
            let is_read_only = entry.is_some_and(|entry| entry.tool.is_read_only());
            let queued = Queued {
                attempt: Attempt::new(self, &call.name, &call.arguments),
                refusal,
            };
            match groups.last_mut() {
                Some(group) if is_read_only && group.has_room() => group.calls.push(queued),
                _ => groups.push(Group {
                    is_read_only,
                    calls: vec![queued],
                }),
            }
        }
        async move {
            let deferred = Deferred::default();
            let mut outcomes = Vec::new();
            for group in groups {
                let running: Vec<_> = group
                    .calls
                    .into_iter()
                    .map(|call| call.run(&deferred))
                    .collect();
                outcomes.extend(join_all(running).await);
            }
            deferred.commit(self).await;
            outcomes
        }
    }
}

/// Calls that run at the same time.
struct Group<'a> {
    is_read_only: bool,
    calls: Vec<Queued<'a>>,
}

impl Group<'_> {
    fn has_room(&self) -> bool {
        self.is_read_only && self.calls.len() < MAX_CONCURRENT
    }
}

struct Queued<'a> {
    attempt: Attempt<'a>,
    refusal: Option<ToolError>,
}

impl<'a> Queued<'a> {
    async fn run(self, deferred: &'a Deferred) -> Outcome {
        let finished = match self.refusal {
            Some(error) => self.attempt.refuse(error),
            None => {
                self.attempt
                    .with_timing(Timing::AfterTheBatch(deferred))
                    .run()
                    .await
            }
        };
        finished.outcome
    }
}
