//! What a call with a limit asks of the store, and what the model is told if there is no room.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use tool_syntax::guard::{LARGEST_LIMIT, Scope};

use super::declared::{Limit, Measure};
use crate::error::ToolError;
use crate::guard::condition_rule::unmet;
use crate::guard::machinery::candidate::Candidate;
use crate::guard::machinery::cell::{Cell, Form};
use crate::guard::machinery::kind::{Demand, MAX_ITEMS, is_zero, too_many_items};
use crate::guard::machinery::path::Path;
use crate::guard::machinery::presence::no_value;
use crate::guard::machinery::restriction::wait_ms;
use crate::guard::machinery::rows::{Column, Crossing, TooMany, rows};
use crate::guard::machinery::span::Span;
use crate::messages::{KeyValue, NamedKey, Refusal, Relation};
use crate::schema::meaning::millionths;
use crate::secret::digests::digest_of;
use crate::store::{Check, Effect, Entry, Failure, Fits, old_formats};

/// The digest for a limit without `per`. Keeping it gains 6% of a guarded call.
static NO_VALUES: LazyLock<String> = LazyLock::new(|| digest_of::<&str>([], false));

/// What a call adds to one tally.
#[derive(Default)]
struct Addition {
    amount: u64,
    members: BTreeSet<String>,
}

/// By the keys of the tallies.
type Additions = BTreeMap<String, Addition>;

pub(super) fn demand<'a>(
    limit: &'a Limit,
    call: &'a Candidate<'a>,
) -> Result<Demand<'a>, ToolError> {
    let span = limit.restriction.span;
    let place = span.place(call)?;
    let is_timed = span.within_ms.is_some();
    let mut demand = Demand {
        is_a_reservation: limit.measure != Measure::Calls,
        refusal: Some(Box::new(move |failures| refusal(limit, failures, call))),
        ..Demand::default()
    };

    let subject = limit.subject(call.tool);
    let is_secret = limit.goes_by_a_secret(call.values.schema);
    let key = |values: &[&str]| match values {
        [] if !is_secret => call.windows.tally(&subject, &NO_VALUES, span),
        _ => call
            .windows
            .tally(&subject, &digest_of(values, is_secret), span),
    };
    let mut all = additions(limit, call, Crossing::Collections, Form::Merged, key)?;
    // A store cannot add two tallies up. So a count that began under an old key goes on under both
    // keys, and the higher one binds.
    for (key, addition) in old_additions(limit, call) {
        if call.has_found(&key) {
            all.insert(key, addition);
        } else if call.may_ask_for_old(&key) {
            demand.probes.push(is_zero(place, key, is_timed));
        }
    }

    for (key, Addition { amount, members }) in all {
        let entry = span.entry(key.clone(), call);
        for member in &members {
            let entry = Entry {
                member: Some(member.clone()),
                ..entry.clone()
            };
            demand.effects.push(Effect::Add(place, entry));
        }
        if amount > 0 {
            let entry = Entry { amount, ..entry };
            demand.effects.push(Effect::Add(place, entry));
        }
        demand.checks.push(Check::Fits(Fits {
            place,
            key,
            is_timed,
            amount,
            members: members.into_iter().collect(),
            max: limit.max_in_units().unwrap_or(0),
        }));
    }
    Ok(demand)
}

/// `key` gives the tally for the values of `per`.
fn additions(
    limit: &Limit,
    call: &Candidate<'_>,
    crossing: Crossing,
    form: Form,
    key: impl Fn(&[&str]) -> String,
) -> Result<Additions, ToolError> {
    let mut columns: Vec<Column<'_>> = limit
        .per
        .iter()
        .map(|path| Column::new(path, crossing))
        .collect();
    match &limit.measure {
        Measure::Sum(path) => columns.push(Column::new(path, Crossing::Always)),
        Measure::Distinct(path) => columns.push(Column::new(path, crossing)),
        Measure::Calls | Measure::Successes => {}
    }
    let values = match form {
        Form::Old => call.values.before_cleaning(),
        _ => call.values,
    };
    let is_secret = limit.goes_by_a_secret(values.schema);
    let mut additions = Additions::new();
    for row in rows(&columns, values, MAX_ITEMS).map_err(|TooMany| too_many_items())? {
        let (group, measured) = row.split_at(limit.per.len());
        let values: Vec<&str> = group.iter().map(|cell| cell.short(form)).collect();
        let addition = additions.entry(key(&values)).or_default();
        match (&limit.measure, measured) {
            (Measure::Sum(path), [value @ Cell::Value(_)]) if limit.counts_millionths => {
                let millionths = millionths(value.text(Form::Exact).trim_matches('"'));
                addition.add(millionths.ok_or_else(|| negative(path, call))?);
            }
            (Measure::Sum(_), [value @ Cell::Value(_)]) => {
                // The schema has let through only natural numbers, so one that fails is huge.
                addition.add(value.text(Form::Sent).parse().unwrap_or(u64::MAX));
            }
            (Measure::Sum(_), _) if limit.drops_absent_values() => {}
            (Measure::Sum(path), _) => return Err(no_value(call.tool, path, call.language())),
            (_, [value]) => {
                _ = addition
                    .members
                    .insert(digest_of([value.short(form)], is_secret))
            }
            _ => addition.add(1),
        }
    }
    Ok(additions)
}

/// The same for the tallies in which release 0.1.0 would have counted the call.
fn old_additions(limit: &Limit, call: &Candidate<'_>) -> Additions {
    let span = limit.restriction.span;
    if !call.may_have_old_tallies || limit.counts_millionths || span.scope == Scope::Everyone {
        return Additions::new();
    }
    let name = limit.name.as_ref().map(|name| &name[limit.prefix_bytes..]);
    let identity = limit.identity(call.tool, name);
    let key = |values: &[&str]| old_formats::limit_tally(&identity, span.within_ms, values);
    // That release refused a call whose additions it could not make, and so counted none like it.
    let mut old = additions(limit, call, Crossing::Always, Form::Old, key).unwrap_or_default();

    let counts_as_max_calls = limit.measure == Measure::Calls
        && limit.per.is_empty()
        && name.is_none()
        && span == Span::default();
    if counts_as_max_calls {
        let key = old_formats::max_calls_tally(call.tool);
        old.entry(key).or_default().add(1);
    }
    old
}

impl Addition {
    fn add(&mut self, amount: u64) {
        self.amount = self.amount.saturating_add(amount).min(LARGEST_LIMIT + 1);
    }
}

/// A negative amount would give back what other calls have spent.
fn negative(path: &Path, call: &Candidate<'_>) -> ToolError {
    let condition = NamedKey {
        is_returned: false,
        name: path.spoken(),
        relation: Relation::AtLeast,
        value: KeyValue::Literals(vec!["0".to_owned()]),
    };
    unmet(&condition, None, call)
}

fn refusal(limit: &Limit, failures: &[Failure], call: &Candidate<'_>) -> ToolError {
    let most_used = failures.iter().map(|failure| failure.total).max();
    let max = limit.max_in_units().unwrap_or(0);
    let left = max.saturating_sub(most_used.unwrap_or(0));
    // What is left of a budget tells what was spent of it.
    let is_secret = limit.sums_a_secret(call.values.schema);
    let refusal = Refusal::LimitReached {
        tool: call.tool,
        allowance: limit.allowance(),
        left: (!is_secret).then(|| limit.amount_of(left)),
        wait_ms: wait_ms(failures, call),
    };
    let could_ask_for_less = left > 0 && !matches!(limit.measure, Measure::Distinct(_));
    let restriction = &limit.restriction;
    let error = restriction
        .wording
        .refusal("limit_reached", refusal, call.language());
    error.retryable_if(could_ask_for_less || restriction.span.within_ms.is_some())
}
