//! How far a call has come, for a host that may drop its future.

use std::sync::{Arc, Mutex};

use super::interrupt::interrupted;
use super::outcome::Outcome;
use crate::messages::{Interruption, Language, Repeat};
use crate::util::sync::lock;

#[derive(Clone, Default)]
pub(crate) struct Tracker(Arc<Mutex<Reached>>);

#[derive(Default)]
enum Reached {
    #[default]
    Nothing,
    Body,
    End(Outcome),
}

impl Tracker {
    pub(super) fn note_start(&self) {
        *lock(&self.0) = Reached::Body;
    }

    pub(super) fn note_end(&self, outcome: Outcome) {
        *lock(&self.0) = Reached::End(outcome);
    }

    /// Whether the call was dropped before anything came of it.
    pub(crate) fn is_blank(&self) -> bool {
        matches!(*lock(&self.0), Reached::Nothing)
    }

    /// What to tell the model, once the call's future is gone.
    pub(crate) fn outcome(&self, language: Language) -> Outcome {
        let repeat = match &*lock(&self.0) {
            Reached::Nothing => Repeat::NeverRan,
            Reached::Body => Repeat::Unsafe,
            Reached::End(outcome) => return outcome.clone(),
        };
        Outcome::of(
            Err(interrupted(Interruption::Cancellation, repeat)),
            language,
        )
    }
}
