//! Asks for the read-only tool that a refusal names, in the one request after it.

use crate::catalog::Tools;
use crate::dispatch::Outcome;
use crate::error::NextCall;

#[derive(Default)]
pub(super) enum Steering {
    #[default]
    Off,
    Ready,
    /// The next request asks for this tool.
    Towards(String),
    /// The last reply was steered. The next is free, so that the model can turn to the user.
    Resting,
}

impl Steering {
    pub(super) fn new(is_on: bool) -> Self {
        if is_on { Self::Ready } else { Self::Off }
    }

    pub(super) fn is_on(&self) -> bool {
        !matches!(self, Self::Off)
    }

    pub(super) fn tool(&self) -> Option<&str> {
        match self {
            Self::Towards(tool) => Some(tool),
            _ => None,
        }
    }

    /// Forgets the refusals so far.
    pub(super) fn reset(&mut self) {
        *self = Self::new(self.is_on());
    }

    pub(super) fn note_reply(&mut self, was_steered: bool) {
        self.reset();
        if was_steered {
            *self = Self::Resting;
        }
    }

    /// Takes what came of a reply's calls.
    pub(super) fn note_outcomes(&mut self, outcomes: &[Outcome], tools: &Tools) {
        if !matches!(self, Self::Ready) {
            return;
        }
        // A denial or a final refusal tells the model to turn to the user.
        let mut errors = outcomes.iter().filter_map(Outcome::error);
        if errors.any(|error| !error.is_retryable()) {
            return;
        }
        let mut named = outcomes.iter().filter_map(named_tool);
        // To force a deferred tool would change the tools, and so lose the provider's cache.
        let can_be_asked_for = |name: &&str| {
            let entry = tools.get(name);
            entry.is_some_and(|entry| entry.tool.is_read_only() && !entry.tool.is_deferred())
        };
        if let Some(tool) = named.find(can_be_asked_for) {
            *self = Self::Towards(tool.to_owned());
        }
    }
}

fn named_tool(outcome: &Outcome) -> Option<&str> {
    match outcome.error()?.next_call()? {
        NextCall::Corrected { tool } | NextCall::Lookup { tool } => Some(tool),
    }
}
