//! `requires(..)`: another tool must have succeeded first.
//!
//! A successful lookup sets a mark, whose key is a digest of its name and its values. A call that
//! requires the lookup works out the same key from its own values.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::candidate::{Candidate, Values};
use super::kind::{Demand, Dependency, Difference, Kind, Phase, Stored};
use crate::error::ToolError;
use crate::messages::{Description, LookupKey, LookupValue, Refusal, SharedKey};
use crate::schema::Schema;
use crate::store::{Check, Effect};
use crate::time::millis;
use crate::token::digest;

/// A tool that must have been called first: `requires(..)` in `#[tool]`, and the same for a
/// [`DynamicTool`](crate::DynamicTool).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Prerequisite {
    tool: String,
    /// Each parameter of that tool, and the parameter of this one that must have had its value.
    keys: BTreeMap<String, String>,
    once: bool,
    within_ms: Option<u64>,
    error: Option<Cow<'static, str>>,
    message: Option<String>,
}

impl Prerequisite {
    /// A successful call of `tool`, with any arguments.
    pub fn new(tool: impl Into<String>) -> Self {
        Self {
            tool: tool.into(),
            keys: BTreeMap::new(),
            once: false,
            within_ms: None,
            error: None,
            message: None,
        }
    }

    /// That call's parameter `theirs` must have had the value of this call's `mine`.
    #[must_use]
    pub fn with_key(mut self, theirs: impl Into<String>, mine: impl Into<String>) -> Self {
        self.keys.insert(theirs.into(), mine.into());
        self
    }

    /// Running this tool uses that call up.
    #[must_use]
    pub fn once(self) -> Self {
        Self { once: true, ..self }
    }

    /// That call must be this recent.
    #[must_use]
    pub fn within(self, age: Duration) -> Self {
        Self {
            within_ms: Some(millis(age)),
            ..self
        }
    }

    /// The refusal's code, in place of `precondition_failed`.
    #[must_use]
    pub fn with_error(self, code: impl Into<Cow<'static, str>>) -> Self {
        Self {
            error: Some(code.into()),
            ..self
        }
    }

    /// The refusal's message, in place of the one that names the call to make.
    #[must_use]
    pub fn with_message(self, message: impl Into<String>) -> Self {
        Self {
            message: Some(message.into()),
            ..self
        }
    }

    /// The names of the tools that can meet it.
    pub fn tools(&self) -> impl Iterator<Item = &str> {
        std::iter::once(self.tool.as_str())
    }

    /// Whether running this tool uses the earlier call up.
    pub fn is_once(&self) -> bool {
        self.once
    }

    /// How recent the earlier call must be.
    pub fn max_age(&self) -> Option<Duration> {
        self.within_ms.map(Duration::from_millis)
    }

    fn refusal(&self, call: &Candidate<'_>, uses_receipts: bool) -> ToolError {
        let mut message = match &self.message {
            Some(own) => own.clone(),
            None => self.advice(call).to_string(),
        };
        if uses_receipts {
            message = Refusal::ReceiptNeeded {
                advice: &message,
                lookup: &self.tool,
            }
            .to_string();
        }
        let code = self.error.clone().unwrap_or("precondition_failed".into());
        ToolError::new(code, message).retryable()
    }

    /// Names the call to make.
    fn advice<'a>(&'a self, call: &Candidate<'a>) -> Refusal<'a> {
        let lookup = call.others.input_of(&self.tool);
        let mut keys = Vec::new();
        for (theirs, mine) in &self.keys {
            let is_secret = is_sensitive(call.values.schema, mine)
                || lookup.is_some_and(|lookup| is_sensitive(lookup, theirs));
            let value = match call.values.canonical(mine) {
                _ if is_secret => LookupValue::Secret { parameter: mine },
                json if json == "null" => LookupValue::Absent,
                json => LookupValue::Json(json),
            };
            keys.push(LookupKey {
                name: theirs,
                value,
            });
        }
        Refusal::LookupMissing {
            tool: call.tool,
            lookup: &self.tool,
            keys,
            within_ms: self.within_ms,
            once: self.once,
        }
    }

    /// Whether every call that this one lets through also passes `other`.
    fn implies(&self, other: &Self) -> bool {
        self.tool == other.tool
            && self.keys == other.keys
            && (self.once || !other.once)
            && self.within_ms.unwrap_or(u64::MAX) <= other.within_ms.unwrap_or(u64::MAX)
    }
}

fn is_sensitive(schema: &Schema, parameter: &str) -> bool {
    schema
        .parameter(parameter)
        .is_some_and(|found| found.node.sensitive)
}

impl Kind for Prerequisite {
    fn phase(&self) -> Phase {
        Phase::History
    }

    fn sentence(&self) -> Description<'_> {
        let keys = self
            .keys
            .iter()
            .map(|(theirs, mine)| SharedKey { theirs, mine });
        Description::Requires {
            lookup: &self.tool,
            keys: keys.collect(),
            within_ms: self.within_ms,
            once: self.once,
        }
    }

    fn dependency(&self) -> Option<Dependency<'_>> {
        Some(Dependency {
            tool: &self.tool,
            keys: &self.keys,
            is_once: self.once,
        })
    }

    fn reads_values(&self) -> bool {
        true
    }

    fn demand<'a>(
        &'a self,
        call: &'a Candidate<'a>,
        receipt: Option<&'a str>,
    ) -> Option<Demand<'a>> {
        let values = self
            .keys
            .iter()
            .map(|(theirs, mine)| (theirs, call.values.canonical(mine)));
        let key = mark_key(&self.tool, values, receipt);
        Some(Demand {
            check: Check::Marked {
                key: key.clone(),
                within_ms: self.within_ms,
            },
            effect: self.once.then_some(Effect::UseUp { key }),
            refusal: Box::new(move || self.refusal(call, receipt.is_some())),
        })
    }
}

/// The other side of prerequisites: the ways in which other tools require one tool.
#[derive(Clone, Default)]
pub(crate) struct Lookups {
    /// Each is the parameters by which the tool is required.
    ways: Vec<Vec<String>>,
    can_be_used_up: bool,
}

impl Lookups {
    pub(crate) fn add(&mut self, dependency: &Dependency<'_>) {
        let parameters: Vec<String> = dependency.keys.keys().cloned().collect();
        if !self.ways.contains(&parameters) {
            self.ways.push(parameters);
        }
        self.can_be_used_up |= dependency.is_once;
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.ways.is_empty()
    }

    /// If so, it matters whether a call began before or after a use.
    pub(crate) fn can_be_used_up(&self) -> bool {
        self.can_be_used_up
    }

    /// The keys of the marks that record a successful call of `tool`.
    pub(crate) fn keys(
        &self,
        tool: &str,
        values: Values<'_>,
        receipt: Option<&str>,
    ) -> Vec<String> {
        let mut keys = Vec::new();
        for parameters in &self.ways {
            let values = parameters.iter().map(|name| (name, values.canonical(name)));
            keys.push(mark_key(tool, values, receipt));
        }
        keys
    }
}

/// Stored sessions hold these keys, so the recipe is part of their format.
fn mark_key<'k>(
    lookup: &str,
    values: impl Iterator<Item = (&'k String, String)>,
    receipt: Option<&str>,
) -> String {
    let mut parts = vec![lookup.to_owned()];
    for (parameter, value) in values {
        parts.extend([parameter.clone(), value]);
    }
    parts.extend(receipt.map(str::to_owned));
    digest(parts)
}

#[derive(Serialize, Deserialize)]
pub(super) struct Form {
    tool: String,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    keys: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    once: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    within_ms: Option<u64>,
}

impl Stored for Prerequisite {
    const KEY: &str = "requires";
    const REPEATS: bool = true;

    type Form = Form;

    fn to_form(&self) -> Form {
        let Self {
            tool,
            keys,
            once,
            within_ms,
            ..
        } = self.clone();
        Form {
            tool,
            keys,
            once,
            within_ms,
        }
    }

    fn from_form(
        Form {
            tool,
            keys,
            once,
            within_ms,
        }: Form,
    ) -> Self {
        Self {
            keys,
            once,
            within_ms,
            ..Self::new(tool)
        }
    }

    fn compare(old: &[&Self], new: &[&Self]) -> Vec<Difference> {
        let mut differences = Vec::new();
        for one in new {
            if !old.iter().any(|other| other.implies(one)) {
                let text = format!("the prerequisite `{}` is new or stricter", one.tool);
                differences.push(Difference::breaking(text));
            }
        }
        for one in old {
            if !new.iter().any(|other| other.implies(one)) {
                let text = format!("the prerequisite `{}` is gone or looser", one.tool);
                differences.push(Difference::harmless(text));
            }
        }
        differences
    }
}
