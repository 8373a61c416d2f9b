//! The calls of one model turn.

use futures_util::future::join_all;

use super::attempt::{Attempt, Finished};
use super::call::Call;
use super::commit::{Deferred, Standing, Timing};
use super::outcome::Outcome;
use super::pending::Pending;
use super::session::Session;
use super::terms::Terms;
use super::trail::Trail;
use crate::error::ToolError;
use crate::messages::Note;

const MAX_CONCURRENT: usize = 32;

/// A call of a batch, with what the host adds to it.
pub(crate) struct Planned<'a> {
    pub call: &'a Call,
    /// The call gets this instead of running.
    pub refusal: Option<ToolError>,
    pub trail: Option<Trail>,
}

impl Session {
    /// Runs the calls of one model turn, and gives one outcome for each, in order.
    ///
    /// Read-only calls that are next to each other run concurrently, 32 at a time; the rest run in
    /// order. No call counts as a prerequisite of another in the batch, since the model has not
    /// seen its result. Once a write waits for approval, no later write runs: it is refused, or
    /// waits behind that one if it needs approval too.
    pub fn batch<'a>(
        &'a self,
        calls: &'a [Call],
    ) -> impl Future<Output = Vec<Outcome>> + Send + 'a {
        let plan = calls.iter().map(|call| Planned {
            call,
            refusal: None,
            trail: None,
        });
        self.run_planned(plan.collect(), Deferred::default())
    }

    /// If the future is dropped, `deferred` holds the lookups that had finished.
    pub(crate) fn run_planned<'a>(
        &'a self,
        plan: Vec<Planned<'a>>,
        deferred: Deferred,
    ) -> impl Future<Output = Vec<Outcome>> + Send + 'a {
        // The attempts are made now, so that each has an audit line even if it never gets its turn.
        let groups = self.group(plan, &deferred);
        async move {
            let mut all: Vec<Finished> = Vec::new();
            let mut waiting_write: Option<Pending> = None;
            for group in groups {
                let behind = if group.is_read_only {
                    None
                } else {
                    waiting_write.as_ref()
                };
                let running: Vec<_> = group
                    .calls
                    .into_iter()
                    .map(|call| call.run(behind))
                    .collect();
                all.extend(join_all(running).await);
                if !group.is_read_only
                    && let Some(pending) = all.last().and_then(|last| last.outcome.pending())
                {
                    waiting_write = Some(pending.clone());
                }
            }
            let are_stored = deferred.commit(self).await;
            let mut outcomes = Vec::new();
            for Finished {
                mut outcome,
                standing,
                ..
            } in all
            {
                if standing == Standing::Deferred && !are_stored {
                    outcome.warn(Note::LookupNotStored);
                }
                outcomes.push(outcome);
            }
            outcomes
        }
    }

    fn group<'a>(&'a self, plan: Vec<Planned<'a>>, deferred: &Deferred) -> Vec<Group<'a>> {
        let mut groups: Vec<Group<'a>> = Vec::new();
        for Planned {
            call,
            refusal,
            trail,
        } in plan
        {
            let entry = self.dispatcher.tools.meant(&call.name);
            let is_read_only = entry.is_some_and(|entry| entry.tool.is_read_only());
            let attempt = Attempt::new(self, &call.name, &call.arguments)
                .with_timing(Timing::AfterTheBatch(deferred.clone()));
            let queued = Queued {
                attempt,
                refusal,
                trail,
            };
            match groups.last_mut() {
                Some(group) if is_read_only && group.has_room() => group.calls.push(queued),
                _ => groups.push(Group {
                    is_read_only,
                    calls: vec![queued],
                }),
            }
        }
        groups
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
    trail: Option<Trail>,
}

impl Queued<'_> {
    async fn run(self, behind: Option<&Pending>) -> Finished {
        let attempt = self.attempt.with_terms(Terms {
            behind: behind.cloned().map(Box::new),
            trail: self.trail,
            ..Terms::default()
        });
        match self.refusal {
            Some(error) => attempt.refuse(error).await,
            None => attempt.run().await,
        }
    }
}
