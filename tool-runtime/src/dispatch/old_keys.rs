//! The keys that release 0.1.0 left in a scope, for the guards that go by a secret.
//!
//! Such a key is a plain digest, so asking the store for one would give a new secret away. A guard
//! asks only for those that the store already has.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};

use crate::util::sync::lock;

/// Beyond this many scopes and keys together, the list starts again.
const MAX_KNOWN: usize = 200_000;

/// The old keys of each scope that has been read. Only a restore can add to them.
#[derive(Default)]
pub(super) struct OldKeys(Mutex<Known>);

#[derive(Default)]
struct Known {
    by_scope: HashMap<String, Arc<HashSet<String>>>,
    size: usize,
}

impl OldKeys {
    pub(super) fn get(&self, scope: &str) -> Option<Arc<HashSet<String>>> {
        lock(&self.0).by_scope.get(scope).cloned()
    }

    pub(super) fn set(&self, scope: String, keys: Arc<HashSet<String>>) {
        let mut known = lock(&self.0);
        if known.size >= MAX_KNOWN {
            *known = Known::default();
        }
        known.size += 1 + keys.len();
        known.by_scope.insert(scope, keys);
    }

    pub(super) fn forget(&self, scope: &str) {
        lock(&self.0).by_scope.remove(scope);
    }
}
