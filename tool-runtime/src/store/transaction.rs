//! What can be asked of a store.

/// If every check holds, all the effects are applied, in order. Otherwise nothing changes.
#[derive(Default)]
pub(crate) struct Transaction {
    pub checks: Vec<Check>,
    pub effects: Vec<Effect>,
}

impl Transaction {
    pub(crate) fn of_effects(effects: Vec<Effect>) -> Self {
        Self {
            checks: Vec::new(),
            effects,
        }
    }
}

#[derive(Clone)]
pub(crate) enum Check {
    /// The mark was set within this time, and within the retention.
    Marked { key: String, within_ms: Option<u64> },
    /// The tally would be at most `max` with `amount` added.
    Fits { key: String, amount: u64, max: u64 },
    /// The parcel is there.
    Holds { key: String },
}

#[derive(Clone)]
pub(crate) enum Effect {
    Mark { key: String },
    Unmark { key: String },
    Add { key: String, amount: u64 },
    Put(Parcel),
    Take { key: String },
}

#[derive(Clone)]
pub(crate) struct Parcel {
    pub key: String,
    pub at: u64,
    pub value: String,
}

pub(crate) enum Verdict {
    /// `taken` has the value of each parcel that was taken.
    Committed { taken: Vec<String> },
    /// `check` is the index of the first check that does not hold.
    Refused { check: usize },
}
