//! The fifth stage: the store learns what came of the call.

use super::decode::values;
use super::execute::Executed;
use crate::dispatch::timing::{Timing, store_lookups};
use crate::error::ToolError;
use crate::guard::{Lookup, Marked};
use crate::messages::Note;
use crate::output::Output;
use crate::store::{Effect, Transaction};

pub(super) struct Committed {
    pub result: Result<Output, ToolError>,
    pub standing: Standing,
    /// What the model must know beside the result.
    pub warnings: Vec<Note<'static>>,
}

/// Whether a call counts as a lookup.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::dispatch) enum Standing {
    /// It failed, or no tool requires it.
    NotALookup,
    Stored,
    /// It will be stored at the end of its batch.
    Deferred,
    /// It has its result, and permits nothing.
    NotStored,
}

pub(super) async fn commit(
    executed: Executed<'_>,
    receipt: Option<&str>,
    timing: &Timing,
) -> Committed {
    let call = executed.call;
    let has_nothing_to_store = executed.release.is_empty()
        && !call.entry.watchers.is_a_lookup()
        && !call.session.account.has_unstored_facts()
        && !call.session.account.looks_idle();
    if has_nothing_to_store {
        return Committed {
            result: executed.result,
            standing: Standing::NotALookup,
            warnings: Vec::new(),
        };
    }
    Box::pin(store_all(executed, receipt, timing)).await
}

async fn store_all(
    mut executed: Executed<'_>,
    receipt: Option<&str>,
    timing: &Timing,
) -> Committed {
    let account = &executed.call.session.account;
    let mut warnings = Vec::new();
    if account.has_unstored_facts()
        && let Err(error) = account.store_facts().await
    {
        tracing::warn!(%error, "facts were not stored");
        warnings.push(Note::FactsNotStored);
    }
    let release = Transaction::of_effects(std::mem::take(&mut executed.release));
    if !release.effects.is_empty()
        && let Err(error) = account.commit(&release).await
    {
        tracing::warn!(%error, "a reservation was not given back");
    }
    let mut standing = Standing::NotALookup;
    if executed.result.is_ok() && executed.call.entry.watchers.is_a_lookup() {
        standing = remember(&executed, receipt, timing, &mut warnings).await;
    }
    // A call without guards is activity too, and keeps the scope's restrictions alive.
    if account.looks_idle()
        && let Err(error) = account.commit(&Transaction::default()).await
    {
        tracing::warn!(%error, "the store was not told that the conversation goes on");
    }
    Committed {
        result: executed.result,
        standing,
        warnings,
    }
}

async fn remember(
    executed: &Executed<'_>,
    receipt: Option<&str>,
    timing: &Timing,
    warnings: &mut Vec<Note<'static>>,
) -> Standing {
    let Some(effects) = marks(executed, receipt, warnings) else {
        return Standing::NotStored;
    };
    if let Timing::AfterTheBatch(deferred) = timing {
        deferred.add(effects);
        return Standing::Deferred;
    }
    if store_lookups(executed.call.session, effects).await {
        Standing::Stored
    } else {
        Standing::NotStored
    }
}

fn marks(
    executed: &Executed<'_>,
    receipt: Option<&str>,
    warnings: &mut Vec<Note<'static>>,
) -> Option<Vec<Effect>> {
    let call = executed.call;
    let watchers = &call.entry.watchers;
    // A lookup that began before a use saw the world as it was before that use.
    let since = if watchers.is_ordered() {
        Some(executed.stamp?)
    } else {
        None
    };
    let shown = match &executed.result {
        Ok(output) if executed.is_whole && watchers.read_the_result() => output.as_shown(),
        _ => None,
    };
    let mut values = values(executed.readable.as_deref(), &call.tool().input);
    values.result = shown.as_ref();
    let lookup = Lookup {
        tool: call.tool().name(),
        values,
        receipt,
        at: call.session.account.time().now,
        began: since.map_or(0, |stamp| stamp.revision),
    };
    let Marked { mark, is_partial } = watchers.mark(&lookup);
    if is_partial {
        warnings.push(Note::LookupTooLarge);
    }
    Some(
        mark.into_iter()
            .map(|mark| Effect::Mark { mark, since })
            .collect(),
    )
}
