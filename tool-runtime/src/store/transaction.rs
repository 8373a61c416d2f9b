//! What can be asked of a store.

use serde::{Deserialize, Serialize};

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

    pub(crate) fn of_read(read: Read) -> Self {
        Self {
            reads: vec![read],
            ..Self::default()
        }
    }

    /// Whether running it twice would do more than running it once.
    pub(super) fn spends(&self) -> bool {
        self.effects.iter().any(|effect| {
            !matches!(
                effect,
                Effect::Mark { .. } | Effect::Put(_) | Effect::Note { .. }
            )
        })
    }
}

/// Which scope has a tally: the transaction's own, or that of the caller whom it belongs to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Place {
    #[default]
    Own,
    Caller,
}

#[derive(Clone)]
pub(crate) enum Check {
    /// A mark with one of these keys was set within this time and within the retention, by a call
    /// that began after the last use of each of `resets`.
    Marked {
        any_of: Vec<String>,
        within_ms: Option<u64>,
        resets: Vec<String>,
    },
    Fits(Fits),
    /// The parcel is there, and within the retention.
    Holds {
        key: String,
    },
}

/// The tally would be at most `max` with `amount` added, or with those of `members` that are new.
/// Members that are all known always fit.
#[derive(Clone)]
pub(crate) struct Fits {
    pub place: Place,
    pub key: String,
    pub is_timed: bool,
    pub amount: u64,
    pub members: Vec<String>,
    pub max: u64,
}

#[derive(Clone)]
pub(crate) enum Effect {
    /// Sets a mark, unless one of its keys may have been used up after `since`.
    Mark {
        mark: Mark,
        since: Option<Stamp>,
    },
    /// Removes every mark that has the key, and records the use.
    UseUp {
        key: String,
    },
    /// Only records a use.
    Reset {
        key: String,
    },
    /// The transaction fails as a whole if the scope has no room for it.
    Add(Place, Entry),
    Subtract(Place, Entry),
    /// Adds or replaces a parcel, unless one under another key has its tag.
    Put(Parcel),
    Take {
        key: String,
    },
    /// It needs room as `Add` does.
    Note {
        key: String,
        value: String,
    },
}

impl Effect {
    pub(super) fn place(&self) -> Place {
        match self {
            Self::Add(place, _) | Self::Subtract(place, _) => *place,
            _ => Place::Own,
        }
    }
}

/// Each gives the values that it finds. A parcel is found only within the retention.
pub(crate) enum Read {
    Parcel {
        key: String,
    },
    Tagged {
        tag: String,
    },
    /// Oldest first.
    Parcels,
    Note {
        key: String,
    },
}

/// It is part of a saved session's format.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Mark {
    pub key: String,
    pub at: u64,
    /// The other keys that it is found by.
    pub aliases: Vec<String>,
    /// The revision at which its call began. Only a mark with aliases keeps it.
    pub began: u64,
}

impl Mark {
    pub(crate) fn bare(key: String, at: u64) -> Self {
        Self {
            key,
            at,
            aliases: Vec::new(),
            began: 0,
        }
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.key).chain(&self.aliases)
    }
}

/// What one call adds to a tally. It is part of a saved session's format.
///
/// Entries sort by their tally, and then by when they end.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub key: String,
    /// The time from which it no longer counts. A tally's entries are all timed, or none is.
    pub until: Option<u64>,
    /// It tells apart the timed entries of different calls.
    pub call: String,
    /// Entries with one member count once together.
    pub member: Option<String>,
    pub amount: u64,
}

/// The key under which a tally counts the entries of one member.
pub(super) fn member_key(tally: &str, member: &str) -> String {
    format!("{tally}/{member}")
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
    /// Every check that does not hold, in order.
    Refused(Vec<Failure>),
}

/// The most entries that a store goes through for [`Failure::fits_at`], so that a refusal is cheap.
/// Beyond them it gives the end of the tally's last entry.
pub(super) const MAX_SEARCHED_ENTRIES: usize = 256;

#[derive(Default)]
pub(crate) struct Failure {
    /// The index of the check.
    pub check: usize,
    /// Of the tally that has no room.
    pub total: u64,
    /// When enough of that tally's entries will have ended, if ever.
    pub fits_at: Option<u64>,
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
