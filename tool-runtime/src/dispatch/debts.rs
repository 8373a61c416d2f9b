//! What the store must be told after a call, even if the call is dropped or the store is down.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use crate::store::{Effect, Scope};
use crate::util::sync::lock;

/// Most debts that are never paid are those of sessions that are gone.
const MAX_SCOPES: usize = 10_000;
/// While the store is down, each lookup adds a debt. A scope with this many effects takes no more.
const MAX_EFFECTS: usize = 10_000;

/// The unpaid effects of each scope, by its key. They go before the scope's next transaction.
#[derive(Default)]
pub(super) struct Debts(Mutex<HashMap<String, Vec<Effect>>>);

/// Effects that only ever refuse more, and that do no harm when they are applied twice. If this is
/// dropped while it is due, they join the [`Debts`].
pub(super) struct Debt {
    debts: Arc<Debts>,
    scope: Scope,
    pub effects: Vec<Effect>,
    is_due: AtomicBool,
}

impl Debts {
    /// A debt that is not due yet.
    pub(super) fn prepare(self: &Arc<Self>, scope: &Scope, effects: Vec<Effect>) -> Debt {
        Debt {
            debts: self.clone(),
            scope: scope.clone(),
            effects,
            is_due: AtomicBool::new(false),
        }
    }

    /// All that is unpaid in `scope`, which comes back here unless it is then paid.
    pub(super) fn take(self: &Arc<Self>, scope: &Scope) -> Option<Debt> {
        let mut all = lock(&self.0);
        if all.is_empty() {
            return None;
        }
        let debt = self.prepare(scope, all.remove(&scope.key())?);
        debt.set_due(true);
        Some(debt)
    }
}

impl Debt {
    pub(super) fn set_due(&self, is_due: bool) {
        self.is_due.store(is_due, Ordering::SeqCst);
    }

    pub(super) fn is_due(&self) -> bool {
        self.is_due.load(Ordering::SeqCst)
    }
}

impl Drop for Debt {
    fn drop(&mut self) {
        if !self.is_due() || self.effects.is_empty() {
            return;
        }
        let mut all = lock(&self.debts.0);
        if all.len() >= MAX_SCOPES
            && let Some(any) = all.keys().next().cloned()
        {
            all.remove(&any);
        }
        let unpaid = all.entry(self.scope.key()).or_default();
        if unpaid.len() < MAX_EFFECTS {
            unpaid.append(&mut self.effects);
        }
    }
}
