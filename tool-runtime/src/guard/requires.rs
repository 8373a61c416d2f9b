//! `requires(..)`: another tool must have succeeded first.
//!
//! A successful lookup sets a mark, whose keys are digests of its name and its values. A call that
//! requires the lookup works out the same keys from its own values, one for each of its items.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tool_syntax::guard as syntax;

use super::machinery::candidate::{Candidate, Others};
use super::machinery::kind::{Demand, Difference, Kind, MAX_ITEMS, Phase, Stored, too_many_items};
use super::machinery::pattern::{self, BoundKey, CallPattern, bound_key, bound_start_key};
use super::machinery::reach::Signature;
use super::machinery::renaming::Renaming;
use super::machinery::restriction::{Wording, spelt_window};
use super::machinery::rows::{Cell, Column, TooMany, rows};
use super::machinery::watch::{Purpose, Watch};
use super::machinery::watchers::reset_key;
use crate::error::{NextCall, ToolError};
use crate::messages::{Description, Refusal};
use crate::store::{Check, Effect, Failure};
use crate::util::time::millis;

/// A tool that must have been called first: `requires(..)` in `#[tool]`, and the same for a
/// [`DynamicTool`](crate::DynamicTool).
///
/// ```
/// use tool_runtime::guard::Prerequisite;
/// use tool_runtime::serde_json::json;
/// use tool_runtime::{Catalog, DynamicTool};
///
/// let schema = json!({"type": "object", "properties": {"id": {"type": "string"}}});
/// let get = DynamicTool::new("get", "Gets an order.", schema.clone(), |_, _| async {
///     Ok("Delivered.".into())
/// });
/// let refund = DynamicTool::new("refund", "Refunds an order.", schema.clone(), |_, _| async {
///     Ok("Refunded.".into())
/// });
/// let refund = refund.requires(Prerequisite::new("get").with_key("id", "id"));
/// let session = Catalog::new().with_tools([get, refund])?.bind(()).session();
///
/// assert!(session.call_blocking("get", r#"{"id": "A17"}"#).is_ok());
/// assert!(session.call_blocking("refund", r#"{"id": "A17"}"#).is_ok());
///
/// let refused = session.call_blocking("refund", r#"{"id": "B52"}"#);
/// assert_eq!(refused.code(), "precondition_failed");
/// # Ok::<(), tool_runtime::CatalogError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Prerequisite {
    /// Any of them will do.
    lookups: Vec<CallPattern>,
    resets: Vec<CallPattern>,
    once: bool,
    within_ms: Option<u64>,
    wording: Wording,
}

impl Prerequisite {
    /// A successful call of `tool`, with any arguments.
    pub fn new(tool: impl Into<String>) -> Self {
        Self::matching(CallPattern::new(tool))
    }

    /// A successful call that fits `lookup`.
    pub fn matching(lookup: CallPattern) -> Self {
        Self {
            lookups: vec![lookup],
            resets: Vec::new(),
            once: false,
            within_ms: None,
            wording: Wording::default(),
        }
    }

    /// That call's parameter `theirs` must have had the value of this call's `mine`. After
    /// [`or`](Self::or), this is about the last alternative.
    #[must_use]
    pub fn with_key(mut self, theirs: impl Into<String>, mine: impl Into<String>) -> Self {
        if let Some(last) = self.lookups.pop() {
            self.lookups.push(last.with_key(theirs, mine));
        }
        self
    }

    /// A call that fits `lookup` will do as well.
    #[must_use]
    pub fn or(mut self, lookup: CallPattern) -> Self {
        self.lookups.push(lookup);
        self
    }

    /// That call must have begun after the last call that fits `change` did.
    #[must_use]
    pub fn reset_by(mut self, change: CallPattern) -> Self {
        self.resets.push(change);
        self
    }

    /// Running this tool uses up every call that meets it.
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
    pub fn with_error(mut self, code: impl Into<Cow<'static, str>>) -> Self {
        self.wording.error = Some(code.into());
        self
    }

    /// The refusal's message, in place of the one that names the call to make.
    #[must_use]
    pub fn with_message(mut self, message: impl Into<String>) -> Self {
        self.wording.message = Some(message.into());
        self
    }

    /// The names of the tools that can meet it.
    pub fn tools(&self) -> impl Iterator<Item = &str> {
        self.lookups.iter().map(CallPattern::tool)
    }

    /// Whether running this tool uses the earlier call up.
    pub fn is_once(&self) -> bool {
        self.once
    }

    /// How recent the earlier call must be.
    pub fn max_age(&self) -> Option<Duration> {
        self.within_ms.map(Duration::from_millis)
    }

    pub(super) fn from_syntax(declared: syntax::Prerequisite) -> Self {
        let patterns = |calls: Vec<_>| calls.into_iter().map(CallPattern::from_syntax).collect();
        Self {
            lookups: patterns(declared.lookups),
            resets: patterns(declared.resets),
            once: declared.once,
            within_ms: declared.within.map(|within| within.value),
            wording: Wording::from_syntax(declared.wording),
        }
    }

    /// What each alternative asks for one item.
    fn asked<'a>(&'a self, columns: &[Column], row: &[Cell]) -> Vec<Vec<BoundKey<'a>>> {
        let asks_nothing = |one: &BoundKey<'_>| match one.cell {
            Cell::Value(_) => false,
            Cell::Absent => one.key.theirs.is_result(),
            Cell::Empty => true,
        };
        let mut asked = Vec::new();
        for lookup in &self.lookups {
            let mut bound = lookup.bind(columns, row);
            bound.retain(|one| !asks_nothing(one));
            asked.push(bound);
        }
        asked
    }

    fn reset_keys(&self, columns: &[Column], row: &[Cell]) -> Vec<String> {
        let mut keys = Vec::new();
        for change in &self.resets {
            let bound = change.bind(columns, row);
            if !bound.iter().any(|one| matches!(one.cell, Cell::Empty)) {
                keys.push(reset_key(&bound_start_key(&change.tool, &bound)));
            }
        }
        keys
    }

    /// Names the call to make for the item that is not met.
    fn refusal(
        &self,
        asked: &[Vec<BoundKey<'_>>],
        call: &Candidate<'_>,
        uses_receipts: bool,
    ) -> ToolError {
        let lookups = self.lookups.iter().zip(asked);
        let advice = Refusal::LookupMissing {
            tool: call.tool,
            lookups: lookups
                .map(|(lookup, bound)| lookup.advised(bound, call))
                .collect(),
            resets: self.resets.iter().map(CallPattern::tool).collect(),
            within_ms: self.within_ms,
            once: self.once,
        };
        let mut error = self
            .wording
            .refusal("precondition_failed", advice, call.language());
        if uses_receipts {
            let with_receipt = Refusal::ReceiptNeeded {
                advice: error.message(),
                lookups: self.tools().collect(),
            };
            error = ToolError::new(error.code().to_owned(), call.language().say(with_receipt));
        }
        error.retryable().with_next_call(self.next_call(call))
    }

    /// Among several lookups the model must choose, and the application's own message may ask for
    /// something else first.
    fn next_call(&self, call: &Candidate<'_>) -> Option<NextCall> {
        let [only] = self.lookups.as_slice() else {
            return None;
        };
        let lookup = call.others.signature(only.tool())?;
        if !lookup.is_read_only || self.wording.message.is_some() {
            return None;
        }
        Some(NextCall::Lookup {
            tool: lookup.name.to_owned(),
        })
    }

    /// Whether every call that this one lets through also passes `other`.
    fn implies(&self, other: &Self) -> bool {
        self.lookups
            .iter()
            .all(|lookup| other.lookups.contains(lookup))
            && other
                .resets
                .iter()
                .all(|change| self.resets.contains(change))
            && (self.once || !other.once)
            && self.within_ms.unwrap_or(u64::MAX) <= other.within_ms.unwrap_or(u64::MAX)
    }
}

impl Kind for Prerequisite {
    fn phase(&self) -> Phase {
        Phase::History
    }

    fn declaration(&self) -> String {
        let lookups: Vec<String> = self.lookups.iter().map(CallPattern::to_string).collect();
        let mut text = format!("requires({}", lookups.join(" | "));
        for change in &self.resets {
            text += &format!(", reset_by({change})");
        }
        if self.once {
            text += ", once";
        }
        format!("{text}{})", spelt_window(self.within_ms))
    }

    fn sentence(&self) -> Description<'_> {
        Description::Requires {
            lookups: self.lookups.iter().map(CallPattern::described).collect(),
            resets: self.resets.iter().map(CallPattern::described).collect(),
            within_ms: self.within_ms,
            once: self.once,
        }
    }

    fn to_syntax(&self) -> syntax::Declaration {
        syntax::Declaration::Requires(syntax::Prerequisite {
            lookups: self.lookups.iter().map(CallPattern::to_syntax).collect(),
            resets: self.resets.iter().map(CallPattern::to_syntax).collect(),
            once: self.once,
            within: self.within_ms.map(Into::into),
            wording: self.wording.to_syntax(),
        })
    }

    fn check_against_schemas(&self, own: Signature<'_>, others: &dyn Others) -> Result<(), String> {
        for pattern in self.lookups.iter().chain(&self.resets) {
            pattern.check(own, others.find(&pattern.tool)?)?;
        }
        Ok(())
    }

    fn rename(&mut self, renaming: &Renaming<'_>) {
        for pattern in self.lookups.iter_mut().chain(&mut self.resets) {
            pattern.tool = renaming.name(&pattern.tool);
        }
        self.wording.rename(renaming);
    }

    fn lookups(&self) -> &[CallPattern] {
        &self.lookups
    }

    fn watches(&self) -> Vec<Watch<'_>> {
        let purpose = Purpose::Lookup {
            is_ordered: self.once || !self.resets.is_empty(),
        };
        let mut watches = Vec::new();
        for pattern in &self.lookups {
            watches.push(Watch { pattern, purpose });
        }
        for pattern in &self.resets {
            watches.push(Watch {
                pattern,
                purpose: Purpose::Reset,
            });
        }
        watches
    }

    fn reads_values(&self) -> bool {
        true
    }

    fn demand<'a>(
        &'a self,
        call: &'a Candidate<'a>,
        receipt: Option<&'a str>,
    ) -> Result<Demand<'a>, ToolError> {
        let mut columns = Vec::new();
        for pattern in self.lookups.iter().chain(&self.resets) {
            pattern.add_my_columns(&mut columns);
        }
        let mut demand = Demand::default();
        let mut items = Vec::new();
        let mut used = BTreeSet::new();
        // Many rows may share one long value, which is then hashed only once.
        let mut keys: BTreeMap<(usize, Vec<String>), String> = BTreeMap::new();
        for row in rows(&columns, call.values, MAX_ITEMS).map_err(|TooMany| too_many_items())? {
            let asked = self.asked(&columns, &row);
            let mut any_of = Vec::new();
            for (index, (lookup, bound)) in self.lookups.iter().zip(&asked).enumerate() {
                let values = bound.iter().map(BoundKey::summary).collect();
                let key = keys
                    .entry((index, values))
                    .or_insert_with(|| bound_key(&lookup.tool, bound, receipt));
                any_of.push(key.clone());
            }
            if self.once {
                used.extend(any_of.clone());
            }
            demand.checks.push(Check::Marked {
                any_of,
                within_ms: self.within_ms,
                resets: self.reset_keys(&columns, &row),
            });
            items.push(asked);
        }
        demand.effects = used.into_iter().map(|key| Effect::UseUp { key }).collect();
        demand.refusal = Some(Box::new(move |failures: &[Failure]| {
            self.refusal(&items[failures[0].check], call, receipt.is_some())
        }));
        Ok(demand)
    }

    #[cfg(feature = "tooling")]
    fn covers(&self, parameter: &str) -> bool {
        let is_returned = |key: &pattern::Key| match &key.mine {
            pattern::Mine::Path(mine) => {
                key.theirs.is_result() && mine.parameter.as_deref() == Some(parameter)
            }
            pattern::Mine::Literal(_) => false,
        };
        self.lookups
            .iter()
            .all(|lookup| lookup.keys.iter().any(is_returned))
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Form {
    any_of: Vec<pattern::Form>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    reset_by: Vec<pattern::Form>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    once: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    within_ms: Option<u64>,
    #[serde(flatten)]
    wording: Wording,
}

impl Stored for Prerequisite {
    const KEY: &str = "requires";
    const REPEATS: bool = true;

    type Form = Form;

    fn to_form(&self) -> Form {
        Form {
            any_of: self.lookups.iter().map(Into::into).collect(),
            reset_by: self.resets.iter().map(Into::into).collect(),
            once: self.once,
            within_ms: self.within_ms,
            wording: self.wording.clone(),
        }
    }

    fn from_form(form: Form) -> Self {
        Self {
            lookups: form.any_of.into_iter().map(Into::into).collect(),
            resets: form.reset_by.into_iter().map(Into::into).collect(),
            once: form.once,
            within_ms: form.within_ms,
            wording: form.wording,
        }
    }

    fn is_whole(&self) -> bool {
        !self.lookups.is_empty()
    }

    fn compare(old: &[&Self], new: &[&Self]) -> Vec<Difference> {
        let name = |one: &Self| {
            format!(
                "the prerequisite `{}`",
                one.tools().collect::<Vec<_>>().join(" | ")
            )
        };
        Difference::of_lists(old, new, Self::implies, name)
    }
}
