//! `limit(..)`: a count of calls or of values, or a budget.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tool_syntax::guard::{self as syntax, LARGEST_LIMIT};

use super::machinery::candidate::{Candidate, Others};
use super::machinery::kind::{
    Demand, Difference, Kind, MAX_ITEMS, Phase, SharedLimit, Stored, too_many_items,
};
use super::machinery::path::Path;
use super::machinery::pattern::is_sensitive;
use super::machinery::reach::Signature;
use super::machinery::renaming::Renaming;
use super::machinery::restriction::{Restriction, Span, restriction_methods, wait_ms};
use super::machinery::rows::{CanonicalValue, Cell, Column, TooMany, rows};
use crate::error::ToolError;
use crate::messages::{Allowance, Counted, Description, Refusal};
use crate::schema::Schema;
use crate::schema::types::Types;
use crate::store::{Check, Effect, Entry, Failure, Fits, old_formats};
use crate::util::token::digest;

/// A count or a budget: `limit(..)` in `#[tool]`, and the same for a
/// [`DynamicTool`](crate::DynamicTool).
///
/// ```
/// use std::time::Duration;
/// use tool_runtime::guard::Limit;
///
/// let day = Duration::from_secs(24 * 3600);
/// let budget = Limit::sum("cents", 50_000).within(day).per_caller().else_approval();
/// let once_for_each_order = Limit::successes(1).per("order_id");
/// ```
///
/// This tool refunds each order once:
///
/// ```
/// use tool_runtime::guard::Limit;
/// use tool_runtime::serde_json::json;
/// use tool_runtime::{Catalog, DynamicTool};
///
/// let schema = json!({"type": "object", "properties": {"id": {"type": "string"}}});
/// let refund = DynamicTool::new("refund", "Refunds an order.", schema, |_, _| async {
///     Ok("Refunded.".into())
/// });
/// let refund = refund.limit(Limit::successes(1).per("id"));
/// let session = Catalog::new().with_tool(refund)?.bind(()).session();
///
/// assert!(session.call_blocking("refund", r#"{"id": "A17"}"#).is_ok());
///
/// let repeated = session.call_blocking("refund", r#"{"id": "A17"}"#);
/// assert_eq!(repeated.code(), "limit_reached");
/// # Ok::<(), tool_runtime::CatalogError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Limit {
    measure: Measure,
    max: u64,
    per: Vec<Path>,
    name: Option<String>,
    restriction: Restriction,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Measure {
    Calls,
    Successes,
    Sum(Path),
    Distinct(Path),
}

impl Measure {
    fn keyword(&self) -> &'static str {
        match self {
            Self::Calls => "calls",
            Self::Successes => "successes",
            Self::Sum(_) => "sum",
            Self::Distinct(_) => "distinct",
        }
    }

    fn path(&self) -> Option<&Path> {
        match self {
            Self::Calls | Self::Successes => None,
            Self::Sum(path) | Self::Distinct(path) => Some(path),
        }
    }
}

impl Limit {
    /// At most `max` bodies start.
    pub fn calls(max: u64) -> Self {
        Self::of(Measure::Calls, max)
    }

    /// At most `max` calls succeed. A call that is running counts, and so does one whose outcome is
    /// unknown. Only an error that is meant for the model gives its place back.
    pub fn successes(max: u64) -> Self {
        Self::of(Measure::Successes, max)
    }

    /// The values at `path` add up to at most `max`, over the calls that
    /// [`successes`](Self::successes) would count. They must be integers that cannot be negative.
    pub fn sum(path: &str, max: u64) -> Self {
        Self::of(Measure::Sum(Path::parse(path)), max)
    }

    /// There are at most `max` different values at `path`, over the calls that
    /// [`successes`](Self::successes) would count.
    pub fn distinct(path: &str, max: u64) -> Self {
        Self::of(Measure::Distinct(Path::parse(path)), max)
    }

    fn of(measure: Measure, max: u64) -> Self {
        Self {
            measure,
            max,
            per: Vec::new(),
            name: None,
            restriction: Restriction::default(),
        }
    }

    /// Each value at `path` has a limit of its own. Repeat it for each combination of several.
    pub fn per(mut self, path: &str) -> Self {
        self.per.push(Path::parse(path));
        self
    }

    /// Limits with one name share one count or budget, and must have the same terms.
    pub fn named(mut self, name: impl Into<String>) -> Self {
        self.name = Some(name.into());
        self
    }

    restriction_methods!();

    /// `max` is the declaration's maximum, once that is known to be a number.
    pub(super) fn from_syntax(declared: syntax::Limit, max: u64) -> Self {
        Self {
            measure: match declared.measure {
                syntax::Measure::Calls => Measure::Calls,
                syntax::Measure::Successes => Measure::Successes,
                syntax::Measure::Sum(path) => Measure::Sum(Path::from_syntax(path)),
                syntax::Measure::Distinct(path) => Measure::Distinct(Path::from_syntax(path)),
            },
            max,
            per: declared.per.into_iter().map(Path::from_syntax).collect(),
            name: declared.name,
            restriction: Restriction::from_syntax(declared.restriction),
        }
    }

    fn paths(&self) -> impl Iterator<Item = &Path> {
        self.per.iter().chain(self.measure.path())
    }

    /// What its tallies' keys start from. The maximum is not in it, so raising one keeps the count.
    fn identity(&self, tool: &str) -> Vec<String> {
        let mut parts = vec![
            self.measure.keyword().to_owned(),
            self.restriction.span.label(),
        ];
        match &self.name {
            Some(name) => parts.extend(["named".to_owned(), name.clone()]),
            None => {
                parts.extend(["of".to_owned(), tool.to_owned()]);
                parts.extend(self.paths().map(Path::to_string));
            }
        }
        parts
    }

    /// What the call adds to each tally.
    fn additions(&self, call: &Candidate<'_>) -> Result<BTreeMap<String, Addition>, TooMany> {
        let identity = self.identity(call.tool);
        let columns: Vec<Column> = self.paths().map(Column::crossing).collect();
        let mut additions: BTreeMap<String, Addition> = BTreeMap::new();
        for row in &rows(&columns, call.values, MAX_ITEMS)? {
            let (group, measured) = row.split_at(self.per.len());
            let parts = identity
                .iter()
                .map(String::as_str)
                .chain(group.iter().map(Cell::folded));
            let addition = additions
                .entry(format!("limit:{}", digest(parts)))
                .or_default();
            match (&self.measure, measured) {
                (Measure::Sum(_), [Cell::Absent | Cell::Empty]) => {}
                (Measure::Sum(_), [value @ Cell::Value(place)]) => {
                    // Rows repeat an amount when a `per` goes through another list.
                    if !addition.summed.insert(Arc::as_ptr(place)) {
                        continue;
                    }
                    // The schema has let through only natural numbers, so one that fails is huge.
                    let amount = value.text().parse().unwrap_or(u64::MAX);
                    addition.amount = addition
                        .amount
                        .saturating_add(amount)
                        .min(LARGEST_LIMIT + 1);
                }
                (_, [value]) => _ = addition.members.insert(digest([value.folded()])),
                _ => addition.amount = 1,
            }
        }
        // A store cannot add two tallies up. So a count that may have begun under either key goes
        // on under both, and the higher one binds.
        if self.is_max_calls() {
            let one_call = Addition {
                amount: 1,
                ..Addition::default()
            };
            additions.insert(old_formats::max_calls_tally(call.tool), one_call);
        }
        Ok(additions)
    }

    /// Whether it counts what `max_calls` counts.
    fn is_max_calls(&self) -> bool {
        self.measure == Measure::Calls
            && self.per.is_empty()
            && self.name.is_none()
            && self.restriction.span == Span::default()
    }

    fn sums_a_secret(&self, input: &Schema) -> bool {
        matches!(&self.measure, Measure::Sum(path) if is_sensitive(input, path))
    }

    fn allowance(&self) -> Allowance<'_> {
        Allowance {
            counted: match &self.measure {
                Measure::Calls => Counted::Calls,
                Measure::Successes => Counted::Successes,
                Measure::Sum(path) => Counted::Sum(path.spoken()),
                Measure::Distinct(path) => Counted::Distinct(path.spoken()),
            },
            max: self.max,
            per: self.per.iter().map(Path::spoken).collect(),
            name: self.name.as_deref(),
            extent: self.restriction.span.extent(),
        }
    }

    fn refusal(&self, failures: &[Failure], call: &Candidate<'_>) -> ToolError {
        let most_used = failures
            .iter()
            .map(|failure| failure.total)
            .max()
            .unwrap_or(0);
        let left = self.max.saturating_sub(most_used);
        // What is left of a budget tells what was spent of it.
        let is_secret = self.sums_a_secret(call.values.schema);
        let refusal = Refusal::LimitReached {
            tool: call.tool,
            allowance: self.allowance(),
            left: (!is_secret).then_some(left),
            wait_ms: wait_ms(failures, call),
        };
        let has_some_left = matches!(self.measure, Measure::Sum(_)) && left > 0;
        let error = self
            .restriction
            .wording
            .refusal("limit_reached", refusal, call.language());
        error.retryable_if(has_some_left || self.restriction.span.within_ms.is_some())
    }
}

#[derive(Default)]
struct Addition {
    amount: u64,
    members: BTreeSet<String>,
    /// The values that are in `amount`, by their identity, since two equal payments both count.
    summed: BTreeSet<*const CanonicalValue>,
}

impl Kind for Limit {
    fn phase(&self) -> Phase {
        Phase::Count
    }

    fn declaration(&self) -> String {
        let mut text = format!("limit({}", self.measure.keyword());
        if let Some(path) = self.measure.path() {
            text += &format!("({path})");
        }
        text += &format!(" = {}", self.max);
        if !self.per.is_empty() {
            let paths: Vec<String> = self.per.iter().map(Path::to_string).collect();
            text += &format!(", per({})", paths.join(", "));
        }
        if let Some(name) = &self.name {
            text += &format!(", name = {name:?}");
        }
        format!("{text}{})", self.restriction.spelt())
    }

    fn sentence(&self) -> Description<'_> {
        Description::Limit {
            allowance: self.allowance(),
            asks: self.restriction.asks,
        }
    }

    fn to_syntax(&self) -> syntax::Declaration {
        syntax::Declaration::Limit(syntax::Limit {
            measure: match &self.measure {
                Measure::Calls => syntax::Measure::Calls,
                Measure::Successes => syntax::Measure::Successes,
                Measure::Sum(path) => syntax::Measure::Sum(path.to_syntax()),
                Measure::Distinct(path) => syntax::Measure::Distinct(path.to_syntax()),
            },
            max: Some(self.max).into(),
            per: self.per.iter().map(Path::to_syntax).collect(),
            name: self.name.clone(),
            restriction: self.restriction.to_syntax(),
        })
    }

    fn check_against_schemas(&self, own: Signature<'_>, _: &dyn Others) -> Result<(), String> {
        for path in self.paths() {
            own.reach(path)?;
        }
        if let Measure::Sum(path) = &self.measure
            && !own.reach(path)?.is_a_natural_number()
        {
            return Err(format!(
                "`sum({path})` needs an integer that cannot be negative; \
                 use an unsigned type, or give it a minimum of 0"
            ));
        }
        Ok(())
    }

    fn rename(&mut self, renaming: &Renaming<'_>) {
        self.restriction.wording.rename(renaming);
    }

    fn shared(&self, own: Signature<'_>) -> Option<SharedLimit<'_>> {
        let mut keys = Vec::new();
        for path in self.paths() {
            let types = own.reach(path).map_or(Types::ANY, |reach| reach.types);
            keys.push((path, types));
        }
        // One tool's refusal says what is left, which would tell what another has spent.
        let terms = (self.measure.keyword(), self.max, self.restriction.span);
        Some(SharedLimit {
            name: self.name.as_deref()?,
            terms: format!("{terms:?} {}", self.sums_a_secret(own.input)),
            keys,
        })
    }

    fn reads_values(&self) -> bool {
        // A person who is asked is shown the values.
        self.paths().next().is_some() || self.may_ask()
    }

    fn may_ask(&self) -> bool {
        self.restriction.asks
    }

    fn restricts(&self) -> bool {
        self.restriction.span.within_ms.is_none()
    }

    fn is_per_caller(&self) -> bool {
        self.restriction.span.per_caller
    }

    fn demand<'a>(
        &'a self,
        call: &'a Candidate<'a>,
        _: Option<&'a str>,
    ) -> Result<Demand<'a>, ToolError> {
        let span = self.restriction.span;
        let place = span.place(call)?;
        let mut demand = Demand {
            is_a_reservation: self.measure != Measure::Calls,
            refusal: Some(Box::new(move |failures| self.refusal(failures, call))),
            ..Demand::default()
        };
        for (
            key,
            Addition {
                amount, members, ..
            },
        ) in self.additions(call).map_err(|TooMany| too_many_items())?
        {
            let entry = span.entry(key.clone(), call);
            for member in &members {
                let member = Some(member.clone());
                demand.effects.push(Effect::Add(
                    place,
                    Entry {
                        member,
                        ..entry.clone()
                    },
                ));
            }
            if amount > 0 {
                demand
                    .effects
                    .push(Effect::Add(place, Entry { amount, ..entry }));
            }
            demand.checks.push(Check::Fits(Fits {
                place,
                key,
                is_timed: span.within_ms.is_some(),
                amount,
                members: members.into_iter().collect(),
                max: self.max,
            }));
        }
        Ok(demand)
    }

    #[cfg(feature = "mcp")]
    fn needs_a_conversation(&self) -> Option<&'static str> {
        (!self.is_per_caller()).then_some("limit")
    }

    #[cfg(feature = "tooling")]
    fn covers(&self, parameter: &str) -> bool {
        self.measure
            .path()
            .is_some_and(|path| path.parameter.as_deref() == Some(parameter))
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Form {
    of: MeasureForm,
    max: u64,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    per: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    #[serde(flatten)]
    restriction: Restriction,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum MeasureForm {
    Calls,
    Successes,
    Sum(String),
    Distinct(String),
}

impl Stored for Limit {
    const KEY: &str = "limits";
    const REPEATS: bool = true;

    type Form = Form;

    fn to_form(&self) -> Form {
        Form {
            of: match &self.measure {
                Measure::Calls => MeasureForm::Calls,
                Measure::Successes => MeasureForm::Successes,
                Measure::Sum(path) => MeasureForm::Sum(path.to_string()),
                Measure::Distinct(path) => MeasureForm::Distinct(path.to_string()),
            },
            max: self.max,
            per: self.per.iter().map(Path::to_string).collect(),
            name: self.name.clone(),
            restriction: self.restriction.clone(),
        }
    }

    fn from_form(form: Form) -> Self {
        Self {
            measure: match form.of {
                MeasureForm::Calls => Measure::Calls,
                MeasureForm::Successes => Measure::Successes,
                MeasureForm::Sum(path) => Measure::Sum(Path::parse(&path)),
                MeasureForm::Distinct(path) => Measure::Distinct(Path::parse(&path)),
            },
            max: form.max,
            per: form.per.iter().map(|path| Path::parse(path)).collect(),
            name: form.name,
            restriction: form.restriction,
        }
    }

    fn compare(old: &[&Self], new: &[&Self]) -> Vec<Difference> {
        let implies = |a: &Self, b: &Self| {
            (&a.measure, &a.per, &a.name) == (&b.measure, &b.per, &b.name)
                && a.max <= b.max
                && a.restriction.is_as_strict_as(&b.restriction)
        };
        Difference::of_lists(old, new, implies, |guard| {
            format!("`{}`", guard.declaration())
        })
    }
}
