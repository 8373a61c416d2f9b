//! What can be asked of a store.

/// If every check holds, the effects are applied in order, and then the reads are made. Otherwise
/// nothing changes.
#[derive(Default)]
pub(crate) struct Transaction {
    pub checks: Vec<Check>,
    pub effects: Vec<Effect>,
    pub reads: Vec<Read>,
}

impl Transaction {
    pub(crate) fn of_effects(effects: Vec<Effect>) -> Self {
        Self {
            effects,
            ..Self::default()
        }
    }

    /// Whether it has anything that a [`Revert`] would give back.
    pub(super) fn spends(&self) -> bool {
        self.effects.iter().any(|effect| {
            matches!(
                effect,
                Effect::UseUp { .. } | Effect::Add { .. } | Effect::Take { .. }
            )
        })
    }
}

#[derive(Clone)]
pub(crate) enum Check {
    /// The mark was set within this time, and within the retention.
    Marked { key: String, within_ms: Option<u64> },
    /// The tally would be at most `max` with `amount` added.
    Fits { key: String, amount: u64, max: u64 },
    /// The parcel is there, and within the retention.
    Holds { key: String },
}

#[derive(Clone)]
pub(crate) enum Effect {
    /// Sets a mark, unless its key may have been used up after `since`.
    Mark {
        key: String,
        at: u64,
        since: Option<Stamp>,
    },
    UseUp {
        key: String,
    },
    Add {
        key: String,
        amount: u64,
    },
    /// Adds or replaces a parcel, unless one under another key has its tag.
    Put(Parcel),
    Take {
        key: String,
    },
}

/// Each gives the values of the parcels that it finds within the retention.
pub(crate) enum Read {
    Parcel {
        key: String,
    },
    Tagged {
        tag: String,
    },
    /// Oldest first.
    Parcels,
}

#[derive(Clone)]
pub(crate) struct Parcel {
    pub key: String,
    /// What makes two parcels the same.
    pub tag: String,
    pub at: u64,
    pub value: String,
}

/// A point in a scope's history. Times cannot order its events, since clocks jump and stand still.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Stamp {
    /// It changes whenever the scope starts again or may have lost a change.
    pub life: u64,
    /// It grows with every change.
    pub revision: u64,
}

pub(crate) enum Verdict {
    Committed(Commit),
    /// `check` is the index of the first check that does not hold.
    Refused {
        check: usize,
    },
}

pub(crate) struct Commit {
    /// The point just after the transaction.
    pub stamp: Stamp,
    /// What the reads found.
    pub values: Vec<String>,
    pub revert: Option<Revert>,
}

/// Gives back what a transaction spent, except for a mark that has been used up again since.
/// It does not wait, so that it can be called from `drop`.
pub(crate) type Revert = Box<dyn FnOnce() + Send + Sync>;
