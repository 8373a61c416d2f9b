//! Whose memory a transaction is about, and when it runs.

use crate::token::digest;

/// Whose memory it is, and how much of it is kept. Beyond that, the oldest entry is forgotten.
#[derive(Clone)]
pub(crate) struct Scope {
    pub id: String,
    /// Keeps a caller and a conversation with one id apart.
    kind: &'static str,
    /// Whether other sessions can name it.
    pub(super) is_shared: bool,
    pub(super) max_marks: usize,
    pub(super) max_parcels: usize,
}

impl Scope {
    pub(crate) fn private(id: String) -> Self {
        Self {
            id,
            kind: "session",
            is_shared: false,
            max_marks: 1024,
            max_parcels: 32,
        }
    }

    pub(crate) fn shared(id: String) -> Self {
        Self {
            is_shared: true,
            ..Self::private(id)
        }
    }

    #[cfg(feature = "mcp")]
    pub(crate) fn caller(id: String) -> Self {
        Self {
            id,
            kind: "caller",
            is_shared: true,
            max_marks: 100_000,
            max_parcels: 256,
        }
    }

    /// It is part of the keys in Redis, and so of their format.
    pub(super) fn key(&self) -> String {
        digest([self.kind, &self.id])
    }
}

/// The present, and how long things are kept. A store has no clock of its own.
#[derive(Clone, Copy)]
pub(crate) struct Time {
    /// In milliseconds since 1970.
    pub now: u64,
    pub retention_ms: u64,
}

impl Time {
    /// The earliest time that still counts.
    pub(super) fn oldest(self, within_ms: Option<u64>) -> u64 {
        let age = within_ms.unwrap_or(u64::MAX).min(self.retention_ms);
        self.now.saturating_sub(age)
    }

    /// Whether something from the time `at` is within the retention.
    pub(crate) fn keeps(self, at: u64) -> bool {
        at >= self.oldest(None)
    }
}
