//! The fifth stage: the store learns what the call's success permits.

use std::sync::Mutex;

use super::execute::Executed;
use super::session::Session;
use super::terms::Terms;
use crate::guard::Values;
use crate::output::Output;
use crate::store::{Effect, Transaction};
use crate::sync::lock;

pub(super) struct Committed {
    pub output: Output,
    /// Whether the call now counts as a lookup.
    pub is_remembered: bool,
}

/// A lookup counts from when the model can have read its result.
#[derive(Clone, Copy)]
pub(super) enum Timing<'a> {
    AtOnce,
    AfterTheBatch(&'a Deferred),
}

/// The effects of a batch's calls.
#[derive(Default)]
pub(super) struct Deferred(Mutex<Vec<Effect>>);

impl Deferred {
    pub(super) async fn commit(&self, session: &Session) {
        let effects = std::mem::take(&mut *lock(&self.0));
        remember(session, effects).await;
    }
}

pub(super) async fn commit(executed: Executed<'_>, terms: &Terms, timing: Timing<'_>) -> Committed {
    let effects = effects(&executed, terms);
    let is_remembered = match timing {
        Timing::AtOnce => remember(executed.call.session, effects).await,
        Timing::AfterTheBatch(deferred) => {
            lock(&deferred.0).extend(effects);
            false
        }
    };
    Committed {
        output: executed.output,
        is_remembered,
    }
}

fn effects(executed: &Executed<'_>, terms: &Terms) -> Vec<Effect> {
    let Some(json) = &executed.json else {
        return Vec::new();
    };
    let tool = executed.call.tool();
    let values = Values {
        schema: &tool.input,
        json,
    };
    let lookups = executed.call.entry.lookups.iter();
    lookups
        .map(|lookup| lookup.effect(&tool.name, values, terms.new_receipt.as_deref()))
        .collect()
}

/// A lookup that cannot be stored still has its result. It just permits nothing.
async fn remember(session: &Session, effects: Vec<Effect>) -> bool {
    if effects.is_empty() {
        return false;
    }
    match session.transact(&Transaction::of_effects(effects)).await {
        Ok(_) => true,
        Err(error) => {
            tracing::warn!(%error, "a lookup was not stored");
            false
        }
    }
}
