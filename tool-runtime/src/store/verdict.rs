//! What a store answers to a transaction.

use std::fmt::{self, Debug};

use super::items::Stamp;

/// How a transaction ended.
#[derive(Debug)]
#[non_exhaustive]
pub enum Verdict {
    /// Every check held, and the effects were applied.
    Committed(Commit),
    /// Every check that does not hold, in the order of the checks.
    Refused(Vec<Failure>),
}

/// The most entries that a store goes through for [`Failure::fits_at`], so that a refusal is cheap.
pub(super) const MAX_SEARCHED_ENTRIES: usize = 256;

/// A check that does not hold.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Failure {
    /// The index of the check in its transaction.
    pub check: usize,
    /// For [`Check::Fits`](super::Check::Fits), the tally's total without this call.
    pub total: u64,
    /// For [`Check::Fits`](super::Check::Fits), when the call would fit. The model is told to try
    /// again then.
    ///
    /// It is `None` if the tally is not timed, or if the check's amount and members would not fit
    /// even in an empty tally. Otherwise, go through the tally's entries in the order that they
    /// end, and give the end of the one at which the [excess](super::Fits::excess) has been freed.
    /// An entry with a member frees its amount only if it is that member's last entry, and the
    /// check does not name that member.
    ///
    /// To keep a refusal cheap, a store may stop after 256 entries, and give the end of the tally's
    /// last entry.
    pub fits_at: Option<u64>,
}

impl Failure {
    /// The failure of the check at this index, with a total of 0 and no time to try again.
    pub fn new(check: usize) -> Self {
        Self {
            check,
            total: 0,
            fits_at: None,
        }
    }
}

/// A transaction that was applied.
#[non_exhaustive]
pub struct Commit {
    /// The stamp of the ledger's own scope, just after the transaction.
    pub stamp: Stamp,
    /// What the reads found, in the order of the reads.
    pub values: Vec<String>,
    /// It may be `None` if the transaction spent nothing. Dropping it gives nothing back.
    pub revert: Option<Revert>,
}

impl Commit {
    /// A commit with these parts.
    pub fn new(stamp: Stamp, values: Vec<String>, revert: Option<Revert>) -> Self {
        Self {
            stamp,
            values,
            revert,
        }
    }
}

impl Debug for Commit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Commit")
            .field("stamp", &self.stamp)
            .finish_non_exhaustive()
    }
}

/// Gives back what a transaction spent. It is called if the call is dropped before its body starts.
///
/// Other transactions may have run since, so this is no rollback. In one atomic step, for each
/// scope in which the transaction spent something and whose life is still the same, add one to the
/// revision and undo these effects. *Then* is the revision that the transaction gave the scope.
///
/// - [`Add`](super::Effect::Add): subtract the entry.
/// - [`Take`](super::Effect::Take): put the parcel back, unless a live one has its tag.
/// - [`Reset`](super::Effect::Reset): if the key's recorded use is still *then*, set it to what the
///   key's [last use](super::Uses) was before.
/// - [`UseUp`](super::Effect::UseUp): if the key's recorded use is still *then*, set each removed
///   mark again. Leave out a mark if one is under its key already, or if the last use of any of its
///   keys is after *then*.
///
/// Other effects stay, and so do the uses that `Take` and `UseUp` recorded.
///
/// It is called from `drop`, so it cannot await and must not panic. A store on a network starts the
/// work in the background, and finishes it before the same backend's next operation on those
/// scopes, so that a retry finds what the first try spent. If giving back fails, what was spent
/// stays spent, which refuses more and never less.
pub type Revert = Box<dyn FnOnce() + Send + Sync>;
