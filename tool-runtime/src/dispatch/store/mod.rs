//! Where sessions keep what they remember: lookups, counts and pending calls.

mod memory;
#[cfg(feature = "redis")]
mod redis;

use std::collections::BTreeMap;
use std::fmt::{self, Debug, Display};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::sync::BoxFuture;

/// Where sessions keep what they remember. Cheap to clone; clones are the same store.
#[derive(Clone)]
pub struct Store(Arc<dyn Backend>);

impl Store {
    /// In this process, for up to 100,000 named or saved conversations.
    pub fn memory() -> Self {
        Self::memory_with_capacity(100_000)
    }

    /// In this process, for up to this many named or saved conversations. An unnamed session that
    /// was never saved takes no place, and is freed when it is dropped.
    pub fn memory_with_capacity(conversations: usize) -> Self {
        Self(Arc::new(memory::Memory::new(conversations)))
    }

    pub(super) fn open(&self, scope: &Scope, time: Time) -> Result<Box<dyn Ledger>, StoreError> {
        self.0.clone().open(scope, time)
    }
}

impl Debug for Store {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Store").finish_non_exhaustive()
    }
}

/// Why a session's memory cannot be reached, saved or restored.
#[derive(Clone, Debug)]
pub struct StoreError(String);

impl StoreError {
    pub(super) fn new(cause: impl Display) -> Self {
        Self(cause.to_string())
    }
}

impl Display for StoreError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for StoreError {}

/// Whose memory it is, and how much of it is kept. Beyond that, the oldest entry is forgotten.
#[derive(Clone)]
pub(super) struct Scope {
    pub id: String,
    kind: &'static str,
    is_shared: bool,
    max_lookups: usize,
    max_pending: usize,
}

impl Scope {
    pub(super) fn private(id: String) -> Self {
        Self {
            id,
            kind: "session",
            is_shared: false,
            max_lookups: 1024,
            max_pending: 32,
        }
    }

    pub(super) fn shared(id: String) -> Self {
        Self {
            is_shared: true,
            ..Self::private(id)
        }
    }

    #[cfg(feature = "mcp")]
    pub(super) fn caller(id: &str) -> Self {
        Self {
            id: id.to_owned(),
            kind: "caller",
            is_shared: true,
            max_lookups: 100_000,
            max_pending: 256,
        }
    }

    fn key(&self) -> String {
        super::token::digest([self.kind, &self.id])
    }
}

/// The present and how long things are kept, in milliseconds.
#[derive(Clone, Copy)]
pub(super) struct Time {
    pub now: u64,
    pub retention: u64,
}

impl Time {
    fn oldest(self, within: Option<u64>) -> u64 {
        self.now
            .saturating_sub(within.map_or(self.retention, |within| within.min(self.retention)))
    }

    pub(super) fn keeps(self, at: u64, within: Option<u64>) -> bool {
        at >= self.oldest(within)
    }
}

/// What a call needs from the session. It is granted whole or not at all.
pub(super) struct Claim<'a> {
    pub needs: &'a [Need],
    /// The tool to count, and its `max_calls`.
    pub limit: Option<(&'a str, u32)>,
    /// Whether to use up and count, or only to ask.
    pub commit: bool,
}

pub(super) struct Need {
    pub key: String,
    pub within: Option<u64>,
    pub use_up: bool,
}

pub(super) enum Refusal {
    Missing(usize),
    LimitReached,
}

/// A pending call. Its serialised form is stored.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Held {
    pub id: String,
    pub tool: String,
    pub arguments: String,
    pub at: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub receipts: Option<Vec<String>>,
}

/// All that one session remembers. Its serialised form is stored.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Remembered {
    /// Grows with every change, so that an old copy never replaces a newer state.
    pub revision: u64,
    /// Each lookup's digest and time, oldest first.
    pub lookups: Vec<(String, u64)>,
    pub counts: BTreeMap<String, u32>,
    pub pending: Vec<Held>,
}

trait Backend: Send + Sync {
    fn open(self: Arc<Self>, scope: &Scope, time: Time) -> Result<Box<dyn Ledger>, StoreError>;
}

type Reply<'a, T> = BoxFuture<'a, Result<T, StoreError>>;

/// One session's part of a store. Each operation is atomic.
pub(super) trait Ledger: Send + Sync {
    fn claim<'a>(&'a self, claim: &'a Claim<'a>, time: Time) -> Reply<'a, Option<Refusal>>;
    fn remember<'a>(&'a self, lookups: &'a [String], time: Time) -> Reply<'a, ()>;
    fn hold<'a>(&'a self, call: &'a Held, time: Time) -> Reply<'a, ()>;
    /// Removes a pending call and gives it, to one caller only.
    fn release<'a>(&'a self, id: &'a str, time: Time) -> Reply<'a, Option<Held>>;
    fn read(&self, time: Time) -> Reply<'_, Remembered>;
    /// Replaces the state, if `remembered` is a later revision of it.
    fn load<'a>(&'a self, remembered: &'a Remembered, time: Time) -> Reply<'a, ()>;

    /// Makes the state outlive the session, for a later `load` to be compared with.
    fn share(&self, _time: Time) -> Result<(), StoreError> {
        Ok(())
    }
}
