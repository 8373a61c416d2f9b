//! `max_calls`: a tool runs only so often in one conversation.

use super::candidate::Candidate;
use super::kind::{Demand, Difference, Kind, Phase, Stored};
use super::restriction::Span;
use crate::error::ToolError;
use crate::messages::{Description, Refusal};
use crate::store::{Check, Effect, Failure, Fits, Place};

/// The most bodies of one tool that start in one conversation.
#[derive(Clone, Debug)]
pub struct MaxCalls {
    calls: u32,
}

impl MaxCalls {
    pub(crate) fn new(calls: u32) -> Self {
        Self { calls }
    }

    /// How many.
    pub fn calls(&self) -> u32 {
        self.calls
    }
}

impl Kind for MaxCalls {
    fn phase(&self) -> Phase {
        Phase::Count
    }

    fn declaration(&self) -> String {
        format!("max_calls = {}", self.calls)
    }

    fn sentence(&self) -> Description<'_> {
        Description::MaxCalls { calls: self.calls }
    }

    fn restricts(&self) -> bool {
        true
    }

    fn demand<'a>(
        &'a self,
        call: &'a Candidate<'a>,
        _: Option<&str>,
    ) -> Result<Demand<'a>, ToolError> {
        // Stored sessions have the tally under the tool's name.
        let key = call.tool.to_owned();
        let refusal = |_: &[Failure]| {
            let refusal = Refusal::NoCallsLeft {
                tool: call.tool,
                max_calls: self.calls,
            };
            ToolError::refusal("limit_reached", refusal, call.language())
        };
        let fits = Fits {
            place: Place::Own,
            key: key.clone(),
            is_timed: false,
            amount: 1,
            members: Vec::new(),
            max: self.calls.into(),
        };
        Ok(Demand {
            checks: vec![Check::Fits(fits)],
            effects: vec![Effect::Add(Place::Own, Span::default().entry(key, call))],
            is_a_reservation: false,
            refusal: Some(Box::new(refusal)),
        })
    }

    #[cfg(feature = "mcp")]
    fn needs_a_conversation(&self) -> Option<&'static str> {
        Some(Self::KEY)
    }
}

impl Stored for MaxCalls {
    const KEY: &str = "max_calls";

    type Form = u32;

    fn to_form(&self) -> u32 {
        self.calls
    }

    fn from_form(calls: u32) -> Self {
        Self::new(calls)
    }

    fn compare(old: &[&Self], new: &[&Self]) -> Vec<Difference> {
        let bound = |guards: &[&Self]| guards.first().map(|guard| guard.calls.into());
        Difference::of_bound("max_calls", bound(old), bound(new))
    }
}
