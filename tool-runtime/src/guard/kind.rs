//! What the rest of the crate can ask of a guard, whatever its kind.

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::candidate::Candidate;
use crate::error::ToolError;
use crate::messages::Description;
use crate::output::Output;
use crate::store::{Check, Effect};
use crate::sync::BoxFuture;

/// When a guard acts. A description has its guards' sentences in this order too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Phase {
    /// First, since a rule may look into data that only a lookup entitles the caller to.
    History,
    /// Each argument's rules run up to its first failure, and one refusal names every such argument.
    Argument,
    Rule,
    Count,
    /// Last before the body, so that nobody is asked about a call that would be refused.
    Approval,
    Body,
    Output,
}

/// One kind of guard. Each method's default is that of a guard which has no part in that step.
pub(crate) trait Kind: Sync {
    fn phase(&self) -> Phase;

    /// What the model reads of it in the tool's description.
    fn sentence(&self) -> Description<'_>;

    /// Whether it can keep a body from starting.
    fn can_refuse(&self) -> bool {
        self.phase() < Phase::Body
    }

    /// Why the declaration cannot be enforced.
    fn fault(&self) -> Option<String> {
        None
    }

    /// The tool that must have been called first.
    fn dependency(&self) -> Option<Dependency<'_>> {
        None
    }

    /// Whether it needs [`Candidate::values`].
    fn reads_values(&self) -> bool {
        false
    }

    /// What it asks of the store. `receipt` is the one that was sent for its dependency.
    fn demand<'a>(&'a self, _: &'a Candidate<'a>, _receipt: Option<&'a str>) -> Option<Demand<'a>> {
        None
    }

    /// The one parameter that it is declared on.
    fn argument(&self) -> Option<&str> {
        None
    }

    /// Runs the application's own code, or calls for a person.
    fn judge<'a>(&'a self, _: &'a Candidate<'a>) -> Option<BoxFuture<'a, Judgement>> {
        None
    }

    /// The longest that the rules may take, and then the body.
    fn time_limit_ms(&self) -> Option<u64> {
        None
    }

    /// The result as the model may see it. `is_repeatable` says whether the tool is idempotent.
    fn screen(&self, output: Output, _is_repeatable: bool) -> Result<Output, ToolError> {
        Ok(output)
    }

    /// Its name in `#[tool(..)]`, if it cannot hold where there are no conversations.
    #[cfg(feature = "mcp")]
    fn needs_a_conversation(&self) -> Option<&'static str> {
        None
    }

    /// Whether it stands between a wrong value of the parameter and the body.
    #[cfg(feature = "tooling")]
    fn covers(&self, _parameter: &str) -> bool {
        false
    }
}

/// A call of another tool, which a guard needs to have seen.
pub(crate) struct Dependency<'a> {
    pub tool: &'a str,
    /// Each parameter of that tool, and the parameter of this one that must have had its value.
    pub keys: &'a BTreeMap<String, String>,
    /// Whether the guard uses that call up.
    pub is_once: bool,
}

/// One guard's part of a call's transaction.
pub(crate) struct Demand<'a> {
    pub check: Check,
    /// What happens when the body starts.
    pub effect: Option<Effect>,
    /// What the model is told if the check does not hold.
    pub refusal: Box<dyn Fn() -> ToolError + Send + Sync + 'a>,
}

pub(crate) enum Judgement {
    Pass,
    Refuse(ToolError),
    /// The fault is in the guard's [argument](Kind::argument).
    RefuseArgument(ToolError),
    AskAPerson,
}

/// How a kind is written into MCP's `_meta`, and so into snapshots. Add to a form, and change
/// nothing in it.
#[cfg_attr(not(feature = "tooling"), expect(dead_code))]
pub(super) trait Stored: Sized {
    const KEY: &str;
    /// Whether a tool may have several, which are then stored as a list.
    const REPEATS: bool = false;

    type Form: Serialize + DeserializeOwned;

    fn to_form(&self) -> Self::Form;

    fn from_form(form: Self::Form) -> Self;

    /// How a tool's guards of this kind changed, for `diff`.
    fn compare(old: &[&Self], new: &[&Self]) -> Vec<Difference>;
}

/// One change in a tool's guards.
#[cfg_attr(not(feature = "tooling"), expect(dead_code))]
pub(crate) struct Difference {
    /// Whether a call that used to run may now be refused.
    pub is_breaking: bool,
    pub text: String,
}

impl Difference {
    pub(super) fn breaking(text: impl Into<String>) -> Self {
        Self {
            is_breaking: true,
            text: text.into(),
        }
    }

    pub(super) fn harmless(text: impl Into<String>) -> Self {
        Self {
            is_breaking: false,
            text: text.into(),
        }
    }

    /// For a guard that is an upper bound, where `None` is no bound.
    pub(super) fn of_bound(name: &str, old: Option<u64>, new: Option<u64>) -> Vec<Self> {
        if old == new {
            return Vec::new();
        }
        let show = |bound: Option<u64>| bound.map_or("none".to_owned(), |bound| bound.to_string());
        vec![Self {
            is_breaking: new.unwrap_or(u64::MAX) < old.unwrap_or(u64::MAX),
            text: format!("{name} went from {} to {}", show(old), show(new)),
        }]
    }
}
