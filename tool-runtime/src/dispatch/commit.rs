//! The fifth stage: the store learns what the call's success permits.

use std::sync::{Arc, Mutex};

use super::execute::Executed;
use super::session::Session;
use crate::guard::Values;
use crate::output::Output;
use crate::store::{Effect, Transaction};
use crate::sync::lock;

pub(super) struct Committed {
    pub output: Output,
    pub standing: Standing,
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
pub(super) enum Timing {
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
    let standing = if executed.call.entry.lookups.is_empty() {
        Standing::NotALookup
    } else {
        Box::pin(remember(&executed, receipt, timing)).await
    };
    Committed {
        output: executed.output,
        standing,
    }
}

async fn remember(executed: &Executed<'_>, receipt: Option<&str>, timing: &Timing) -> Standing {
    let Some(effects) = marks(executed, receipt) else {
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

fn marks(executed: &Executed<'_>, receipt: Option<&str>) -> Option<Vec<Effect>> {
    let call = executed.call;
    let lookups = &call.entry.lookups;
    // A lookup that began before a use saw the world as it was before that use.
    let since = if lookups.can_be_used_up() {
        Some(executed.stamp?)
    } else {
        None
    };
    let values = Values {
        schema: &call.tool().input,
        json: executed.json.as_ref()?,
    };
    let at = call.session.time().now;
    let keys = lookups.keys(call.tool().name(), values, receipt);
    Some(
        keys.into_iter()
            .map(|key| Effect::Mark { key, at, since })
            .collect(),
    )
}

async fn store(session: &Session, effects: Vec<Effect>) -> bool {
    let stored = session.commit(&Transaction::of_effects(effects)).await;
    if let Err(error) = &stored {
        tracing::warn!(%error, "a lookup was not stored");
    }
    stored.is_ok()
}
