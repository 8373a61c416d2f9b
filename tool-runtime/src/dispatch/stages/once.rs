//! The part of admission in which a call with `once_per` meets the earlier calls for its values.

use super::grant::{Grant, LONGEST_RUN_MS};
use super::resolve::Resolved;
use super::stopped::Stopped;
use crate::dispatch::account::unavailable;
use crate::dispatch::once::{Earlier, OnceCall};
use crate::error::ToolError;
use crate::guard::{Candidate, GuardRefusal, Kind, OncePer};
use crate::output::Output;
use crate::store::{Commit, Transaction};

/// Why a body is not to start.
pub(super) enum NoGrant {
    /// The same call has succeeded before, with this result.
    Repeat(Output),
    Stopped(Stopped),
}

impl From<Stopped> for NoGrant {
    fn from(stopped: Stopped) -> Self {
        Self::Stopped(stopped)
    }
}

/// For a dispatcher that only observes, and so runs a repeat too.
impl From<NoGrant> for Stopped {
    fn from(why: NoGrant) -> Self {
        match why {
            NoGrant::Repeat(_) => ToolError::new("repeat", "").into(),
            NoGrant::Stopped(stopped) => stopped,
        }
    }
}

impl From<ToolError> for NoGrant {
    fn from(error: ToolError) -> Self {
        Self::Stopped(error.into())
    }
}

pub(super) struct Once<'a> {
    call: &'a Resolved<'a>,
    guard: &'a OncePer,
    records: OnceCall<'a>,
}

impl<'a> Once<'a> {
    /// `None` if the tool has no `once_per`.
    pub(super) fn of(
        call: &'a Resolved<'a>,
        candidate: &Candidate<'_>,
    ) -> Result<Option<Self>, Stopped> {
        let Some(guard) = call.tool().guards.once_per() else {
            return Ok(None);
        };
        let records = OnceCall::new(guard, call.session, candidate);
        let records = records.map_err(|error| GuardRefusal::by(guard, error))?;
        Ok(Some(Self {
            call,
            guard,
            records,
        }))
    }

    /// Fails if an earlier call stands in the way. It takes nothing.
    pub(super) async fn check(&self, candidate: &Candidate<'_>) -> Result<(), NoGrant> {
        match self.records.earlier(candidate).await {
            Some(earlier) => Err(self.answer(earlier, candidate).await),
            None => Ok(()),
        }
    }

    pub(super) async fn take(&self, candidate: &Candidate<'_>) -> Result<Grant, NoGrant> {
        let mut grant = Grant::default();
        let longest_run_ms = self.call.guards.time_limit_ms().unwrap_or(LONGEST_RUN_MS);
        // What is taken last is given back first, so the call is listed for as long as it has a record.
        let granted = |commit: Commit| {
            let earlier = std::mem::replace(&mut grant, commit.into());
            grant.absorb(earlier);
        };
        let taking = self.records.take(candidate, longest_run_ms, granted);
        match taking.await {
            Ok(taken) => grant.taken = Some(Box::new(taken)),
            Err(earlier) => return Err(self.answer(earlier, candidate).await),
        }
        Ok(grant)
    }

    pub(super) fn has_refused(&self, stopped: &Stopped) -> bool {
        stopped.guards.contains(&self.guard.declaration())
    }

    async fn answer(&self, earlier: Earlier, candidate: &Candidate<'_>) -> NoGrant {
        match earlier {
            Earlier::Refusal(error) => Stopped::from(GuardRefusal::by(self.guard, error)).into(),
            Earlier::Repeat(output) => match self.repeat(output, candidate).await {
                Ok(output) => NoGrant::Repeat(output),
                Err(error) => error.into(),
            },
        }
    }

    /// The result was kept whole, so today's bound on its size holds for it.
    async fn repeat(&self, output: Output, candidate: &Candidate<'_>) -> Result<Output, ToolError> {
        self.record_tags(candidate).await?;
        self.call.screen(output)
    }

    /// The result may be new to this conversation, so its tags count here too. It is no lookup,
    /// since it would then give back a permission that has been used.
    async fn record_tags(&self, candidate: &Candidate<'_>) -> Result<(), ToolError> {
        let effects = self.call.entry.watchers.tagging(candidate)?;
        if !effects.is_empty() {
            let account = &self.call.session.account;
            account
                .commit(&Transaction::of_effects(effects))
                .await
                .map_err(unavailable)?;
        }
        Ok(())
    }
}
