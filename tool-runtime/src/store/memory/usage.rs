//! How many bytes the records of a store take, in all and for each caller.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

// What one of each takes on the heap, with its place in the indexes.
pub(super) const RECORD_BYTES: usize = 1500;
pub(super) const MARK_BYTES: usize = 400;
pub(super) const ALIAS_BYTES: usize = 580;
pub(super) const USE_BYTES: usize = 250;
pub(super) const COUNTER_BYTES: usize = 150;
pub(super) const TIMED_ENTRY_BYTES: usize = 650;
/// Beside its value.
pub(super) const NOTE_OR_PARCEL_BYTES: usize = 250;

/// The bytes of some records, and the most that they may take. Clones share the count.
#[derive(Clone)]
pub(super) struct Usage {
    bytes: Arc<AtomicUsize>,
    max: usize,
}

impl Usage {
    pub(super) fn new(max: usize) -> Self {
        Self {
            bytes: Arc::default(),
            max,
        }
    }

    /// A new count, for a caller's three quarters of this one.
    pub(super) fn share(&self) -> Self {
        Self::new(self.max - self.max / 4)
    }

    pub(super) fn is_full(&self) -> bool {
        self.bytes.load(Ordering::Relaxed) >= self.max
    }

    /// Whether a tenth is free, so that making room is rare.
    pub(super) fn has_slack(&self) -> bool {
        self.bytes.load(Ordering::Relaxed) < self.max - self.max / 10
    }
}

/// One record's part in the usages that it counts towards. Dropping it takes that part off.
#[derive(Default)]
pub(super) struct Charge {
    usages: Vec<Usage>,
    bytes: usize,
}

impl Charge {
    pub(super) fn new(usages: Vec<Usage>) -> Self {
        Self { usages, bytes: 0 }
    }

    pub(super) fn set(&mut self, bytes: usize) {
        for usage in &self.usages {
            usage.bytes.fetch_add(bytes, Ordering::Relaxed);
            usage.bytes.fetch_sub(self.bytes, Ordering::Relaxed);
        }
        self.bytes = bytes;
    }

    pub(super) fn is_full(&self) -> bool {
        self.usages.iter().any(Usage::is_full)
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.set(0);
    }
}
