//! When the store learns of a lookup: at once, or at the end of its batch.

use std::sync::{Arc, Mutex};

use super::session::Session;
use crate::store::{Effect, Transaction};
use crate::util::sync::lock;

/// A lookup counts from when the model can have read its result.
#[derive(Clone, Default)]
pub(crate) enum Timing {
    #[default]
    AtOnce,
    AfterTheBatch(Deferred),
}

/// The effects of a batch's calls. Clones share them.
#[derive(Clone, Default)]
pub(crate) struct Deferred(Arc<Mutex<Vec<Effect>>>);

impl Deferred {
    pub(super) fn add(&self, effects: Vec<Effect>) {
        lock(&self.0).extend(effects);
    }

    /// Stores the lookups, and says whether all were stored.
    pub(crate) async fn commit(&self, session: &Session) -> bool {
        let effects = std::mem::take(&mut *lock(&self.0));
        effects.is_empty() || store_lookups(session, effects).await
    }
}

/// Says whether the store took them.
pub(super) async fn store_lookups(session: &Session, effects: Vec<Effect>) -> bool {
    let stored = session
        .account
        .commit(&Transaction::of_effects(effects))
        .await;
    if let Err(error) = &stored {
        tracing::warn!(%error, "a lookup was not stored");
    }
    stored.is_ok()
}
