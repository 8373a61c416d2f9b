//! The fifth stage: the store learns what came of the call.

use std::sync::{Arc, Mutex};

use super::decode::values;
use super::execute::Executed;
use super::session::Session;
use crate::error::ToolError;
use crate::guard::{Lookup, Marked};
use crate::messages::Note;
use crate::output::Output;
use crate::store::{Effect, Transaction};
use crate::util::sync::lock;

pub(super) struct Committed {
    pub result: Result<Output, ToolError>,
    pub standing: Standing,
    /// What the model must know beside the result.
    pub warnings: Vec<Note<'static>>,
}

/// Whether a call counts as a lookup.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Standing {
    /// It failed, or no tool requires it.
    NotALookup,
    Stored,
    /// It will be stored at the end of its batch.
    Deferred,
    /// It has its result, and permits nothing.
    NotStored,
}

/// A lookup counts from when the model can have read its result.
#[derive(Clone)]
pub(crate) enum Timing {
    AtOnce,
    AfterTheBatch(Deferred),
}

/// The effects of a batch's calls. Clones share them.
#[derive(Clone, Default)]
pub(crate) struct Deferred(Arc<Mutex<Vec<Effect>>>);

impl Deferred {
    /// It says whether all were stored.
    pub(crate) async fn commit(&self, session: &Session) -> bool {
        let effects = std::mem::take(&mut *lock(&self.0));
        effects.is_empty() || store(session, effects).await
    }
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
        lock(&deferred.0).extend(effects);
        return Standing::Deferred;
    }
    if store(executed.call.session, effects).await {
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

async fn store(session: &Session, effects: Vec<Effect>) -> bool {
    let stored = session
        .account
        .commit(&Transaction::of_effects(effects))
        .await;
    if let Err(error) = &stored {
        tracing::warn!(%error, "a lookup was not stored");
    }
    stored.is_ok()
}
