//! `timeout`: a call is stopped when its time is up.

use std::time::Duration;

use tool_syntax::guard as syntax;

use super::machinery::kind::{Difference, Kind, Phase, Stored};
use crate::messages::Description;
use crate::util::time::millis;

/// The longest that a call's rules may take, and then its body.
#[derive(Clone, Debug)]
pub struct Timeout {
    after_ms: u64,
}

impl Timeout {
    pub(crate) fn new(after: Duration) -> Self {
        Self {
            after_ms: millis(after),
        }
    }

    /// How long.
    pub fn duration(&self) -> Duration {
        Duration::from_millis(self.after_ms)
    }
}

impl Kind for Timeout {
    fn phase(&self) -> Phase {
        Phase::Body
    }

    fn declaration(&self) -> String {
        format!("timeout = \"{}ms\"", self.after_ms)
    }

    fn to_syntax(&self) -> syntax::Declaration {
        syntax::Declaration::Timeout(self.after_ms.into())
    }

    fn sentence(&self) -> Description<'_> {
        Description::Timeout {
            after_ms: self.after_ms,
        }
    }

    fn time_limit_ms(&self) -> Option<u64> {
        Some(self.after_ms)
    }
}

impl Stored for Timeout {
    const KEY: &str = "timeout_ms";

    type Form = u64;

    fn to_form(&self) -> u64 {
        self.after_ms
    }

    fn from_form(after_ms: u64) -> Self {
        Self { after_ms }
    }

    fn compare(old: &[&Self], new: &[&Self]) -> Vec<Difference> {
        let bound = |guards: &[&Self]| guards.first().map(|guard| guard.after_ms);
        Difference::of_bound("timeout (ms)", bound(old), bound(new))
    }
}
