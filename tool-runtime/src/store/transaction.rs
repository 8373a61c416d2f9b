//! What can be asked of a store.

use super::items::{Entry, Mark, Parcel, Stamp};

/// If every check holds, the effects are applied in order, and then the reads are made. Otherwise
/// nothing changes. [`Ledger::transact`](super::Ledger::transact) has the steps.
///
/// Any of the lists may be empty. An empty transaction keeps its scope from being idle, and gives
/// the stamp.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Transaction {
    /// What must hold.
    pub checks: Vec<Check>,
    /// What changes if it all does.
    pub effects: Vec<Effect>,
    /// What is read after that.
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

    /// Whether a store that is out of memory must refuse it.
    pub(super) fn adds_data(&self) -> bool {
        self.effects.iter().any(|effect| {
            matches!(
                effect,
                Effect::Mark { .. } | Effect::Add(..) | Effect::Put(_) | Effect::Note { .. }
            )
        })
    }

    /// Whether running it twice would do more than running it once.
    pub(super) fn spends(&self) -> bool {
        self.effects.iter().any(|effect| {
            !matches!(
                effect,
                Effect::Mark { .. }
                    | Effect::Withdraw { .. }
                    | Effect::Narrow { .. }
                    | Effect::Put(_)
                    | Effect::Note { .. }
            )
        })
    }
}

/// Which scope has a tally. Everything but tallies is in the ledger's own scope.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// The ledger's own scope.
    #[default]
    Own,
    /// The [scope of its caller](super::Scope::of_its_caller). If there is none, as for the ledger
    /// of a caller, it is the ledger's own scope.
    Caller,
}

/// A condition of a transaction.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Check {
    /// Some one mark meets all three of these conditions.
    Marked {
        /// One of the mark's [keys](Mark::keys) is among these.
        any_of: Vec<String>,
        /// The mark's time is no earlier than [`Time::oldest`](super::Time::oldest) of this.
        within_ms: Option<u64>,
        /// The mark [began](Mark::began) at or after the [last use](super::Uses) of each of these.
        resets: Vec<String>,
    },
    /// The tally has room, which means that [`Fits::excess`] is 0.
    Fits(Fits),
    /// There is a live parcel under the key.
    Holds {
        /// The parcel's key.
        key: String,
    },
}

/// Asks whether a tally has room for an amount, or for some members. [`Entry`] describes a tally's
/// counters.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fits {
    /// The scope that has the tally.
    pub place: Place,
    /// The tally's key.
    pub key: String,
    /// Whether the tally's entries are timed.
    pub is_timed: bool,
    /// What the call would add, apart from its members.
    pub amount: u64,
    /// The members that the call would add. No two are the same.
    pub members: Vec<String>,
    /// The most that the total may become.
    pub max: u64,
}

impl Fits {
    /// By how much the call would take the tally over its maximum, or 0 if the call fits.
    ///
    /// `total` is the tally's total, and `new_members` is the number of [`members`](Self::members)
    /// whose counter is 0. Members that are all known always fit.
    pub fn excess(&self, total: u64, new_members: u64) -> u64 {
        let wanted = self.amount.saturating_add(new_members);
        let are_all_known = wanted == 0 && !self.members.is_empty();
        if are_all_known {
            return 0;
        }
        total.saturating_add(wanted).saturating_sub(self.max)
    }
}

/// A change that a transaction makes.
///
/// To *record a use* of a key is to set its entry in the [uses](super::Uses) to the scope's
/// revision, which the transaction has already raised.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Effect {
    /// Sets a mark. It takes the place of any mark under the same key, and of that mark's aliases,
    /// unless that mark [began](Mark::began) later.
    Mark {
        /// The mark to set.
        mark: Mark,
        /// When the mark's call began. If this is given, the effect does nothing unless the scope
        /// still has this life, and the [last use](super::Uses) of each of the mark's
        /// [keys](Mark::keys) is at or before this revision.
        since: Option<Stamp>,
    },
    /// Removes every mark that has the key among its [keys](Mark::keys), with all of its aliases.
    /// It records a use of the key, even if there was no such mark.
    UseUp {
        /// The key that is used up.
        key: String,
    },
    /// Makes these keys find no mark. A mark loses each alias that is among them, and is removed
    /// only if its own key is. It records no use.
    Withdraw {
        /// The keys that are withdrawn.
        keys: Vec<String>,
    },
    /// Takes from the mark under the key, if there is one, each alias that is not among these.
    Narrow {
        /// The mark's own key.
        key: String,
        /// The aliases that the mark may keep.
        aliases: Vec<String>,
    },
    /// Records a use of the key, and removes nothing.
    Reset {
        /// The key that is reset.
        key: String,
    },
    /// Adds an entry to a tally, as [`Entry`] describes.
    Add(Place, Entry),
    /// Subtracts an entry from a tally, as [`Entry`] describes.
    Subtract(Place, Entry),
    /// Replaces the parcel under the same key. If there is none, it adds the parcel, unless a live
    /// one has the same tag.
    Put(Parcel),
    /// Removes the parcel under the key. It records a use of the key, even if there was no parcel.
    Take {
        /// The parcel's key.
        key: String,
    },
    /// Sets a note, in place of any under the same key.
    Note {
        /// The note's key.
        key: String,
        /// The note's value.
        value: String,
    },
}

impl Effect {
    /// The scope that it changes.
    pub fn place(&self) -> Place {
        match self {
            Self::Add(place, _) | Self::Subtract(place, _) => *place,
            _ => Place::Own,
        }
    }
}

/// A look at the ledger's own scope. Each gives the values that it finds, which may be none.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Read {
    /// The live parcel under a key.
    Parcel {
        /// The parcel's key.
        key: String,
    },
    /// The live parcel with a tag.
    Tagged {
        /// The parcel's tag.
        tag: String,
    },
    /// Every live parcel, oldest first.
    Parcels,
    /// The note under a key.
    Note {
        /// The note's key.
        key: String,
    },
}
