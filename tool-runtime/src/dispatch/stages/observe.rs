//! Lets a call run that a guard would have stopped, for a host that tries its guards out.

use std::sync::Arc;

use super::grant::Grant;
use super::resolve::Resolved;
use super::stopped::Stopped;
use crate::dispatch::account::unavailable;
use crate::error::ToolError;
use crate::guard::Candidate;
use crate::store::Transaction;

/// What would have become of a call.
pub(in crate::dispatch) struct Observation {
    /// The code of the error that it would have had.
    pub code: String,
    /// The declarations of the guards behind that.
    pub guards: Vec<String>,
}

impl Observation {
    pub(super) fn of(call: &Resolved<'_>, stopped: Stopped) -> Box<Self> {
        let (code, guards) = (stopped.error.code().to_owned(), stopped.guards);
        let tool = call.tool().name();
        tracing::warn!(
            tool,
            code,
            guards = guards.join("; "),
            "a guard would have stopped this call"
        );
        Box::new(Self { code, guards })
    }
}

/// The call counts toward none of its own guards, as a refused one would not. It does run, so the
/// guards of other tools must know of it.
pub(super) async fn wave_through(
    call: &Resolved<'_>,
    candidate: &Candidate<'_>,
) -> Result<Grant, ToolError> {
    let account = &call.session.account;
    let demand = call.entry.watchers.demand(candidate).unwrap_or_default();
    let start = Transaction::of_effects(demand.effects);
    let mut grant = Grant::from(account.commit(&start).await.map_err(unavailable)?);
    grant.ending = Some(Arc::new(account.debt(demand.ending)));
    Ok(grant)
}
