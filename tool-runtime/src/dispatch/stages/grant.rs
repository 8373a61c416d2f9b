//! What the store has given a call whose body has not started yet.

use std::sync::Arc;

use crate::dispatch::debts::Debt;
use crate::dispatch::once::{Ending, Taken};
use crate::error::ToolError;
use crate::output::Output;
use crate::store::{Commit, Effect, Revert, Stamp};

/// How long a body without a timeout is taken to run, if the store never hears of its end.
pub(super) const LONGEST_RUN_MS: u64 = 10 * 60 * 1000;

/// What the store gave a call. It is all given back if this is dropped before it is spent.
#[derive(Default)]
pub(super) struct Grant {
    /// When it was given, if the store was asked.
    pub stamp: Option<Stamp>,
    pub release: Release,
    /// What tells the store that the body has ended. It is due from when the body starts.
    pub ending: Option<Arc<Debt>>,
    /// The records of its `once_per`.
    pub taken: Option<Box<Taken>>,
    /// The [doubts](Taken::doubts) of those records.
    pub doubts: Option<Arc<[Debt]>>,
    reverts: Vec<Revert>,
}

/// What takes a call's reservations off, if its body fails.
#[derive(Default)]
pub(super) struct Release {
    pub own: Vec<Effect>,
    pub of_everyone: Vec<Effect>,
}

impl Release {
    pub(super) fn is_empty(&self) -> bool {
        self.own.is_empty() && self.of_everyone.is_empty()
    }
}

/// What the store must hear of a call whose body has started.
#[derive(Default)]
pub(super) struct Dues {
    /// When it was admitted, if the store was asked.
    pub stamp: Option<Stamp>,
    /// What takes its reservations off. It is emptied unless the call is known to have had no effect.
    pub release: Release,
    /// What tells the store that the body has ended.
    pub ending: Option<Arc<Debt>>,
    /// The records of its `once_per`, with what they must be told.
    pub taken: Option<(Box<Taken>, Ending)>,
}

impl Dues {
    pub(super) fn note_result(&mut self, result: &Result<Output, ToolError>, did_nothing: bool) {
        if !did_nothing {
            self.release = Release::default();
        }
        if let Some((_, ending)) = &mut self.taken {
            *ending = match result {
                Ok(output) => Ending::with(output),
                Err(_) if did_nothing => Ending::DidNothing,
                Err(_) => Ending::Unknown,
            };
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.release.is_empty() && self.ending.is_none() && self.taken.is_none()
    }
}

impl Grant {
    /// Takes out what is needed after the body.
    pub(super) fn take_dues(&mut self) -> Dues {
        let taken = self.taken.take();
        self.doubts = taken.as_ref().map(|taken| taken.doubts.clone());
        Dues {
            stamp: self.stamp,
            release: std::mem::take(&mut self.release),
            ending: self.ending.clone(),
            taken: taken.map(|taken| (taken, Ending::Unknown)),
        }
    }

    /// The body starts.
    pub(super) fn spend(mut self) {
        self.reverts.clear();
        let doubts = self.doubts.as_deref().unwrap_or_default();
        for debt in doubts.iter().chain(self.ending.as_deref()) {
            debt.set_due(true);
        }
    }

    /// Takes over what another ledger has given the same call.
    pub(super) fn absorb(&mut self, mut other: Self) {
        self.reverts.append(&mut other.reverts);
        self.taken = self.taken.take().or(other.taken.take());
        self.release
            .of_everyone
            .append(&mut other.release.of_everyone);
    }
}

impl Drop for Grant {
    fn drop(&mut self) {
        for revert in self.reverts.drain(..) {
            revert();
        }
    }
}

impl From<Commit> for Grant {
    fn from(commit: Commit) -> Self {
        Self {
            stamp: Some(commit.stamp),
            release: Release::default(),
            ending: None,
            taken: None,
            doubts: None,
            reverts: Vec::from_iter(commit.revert),
        }
    }
}
