//! What a call with a prerequisite asks of the store, and what the model is told if that is refused.
//!
//! A successful lookup sets a mark, whose keys are digests of its name and its values. A call that
//! requires the lookup works out the same keys from its own values, one for each of its items.

use std::collections::{BTreeMap, BTreeSet};

use super::prerequisite::Prerequisite;
use crate::error::{NextCall, ToolError};
use crate::guard::machinery::candidate::Candidate;
use crate::guard::machinery::cell::{Cell, Form};
use crate::guard::machinery::keys::{
    found_nothing, lookup_key, parts, reset_key, running, start_key, with_any_receipt, with_receipt,
};
use crate::guard::machinery::kind::{Demand, MAX_ITEMS, is_zero, too_many_items};
use crate::guard::machinery::path::Path;
use crate::guard::machinery::pattern::{BoundKey, CallPattern};
use crate::guard::machinery::presence::no_value;
use crate::guard::machinery::rows::{Column, Crossing, TooMany, rows};
use crate::messages::Refusal;
use crate::store::{Check, Effect, Failure, Place};

/// What one alternative asks for one item.
struct Asked<'a> {
    lookup: &'a CallPattern,
    bound: Vec<BoundKey<'a>>,
}

/// The keys by which the lookups that meet one item are found.
#[derive(Clone, Default)]
struct Wanted {
    matches: Vec<String>,
    /// Release 0.1.0 recorded a lookup with a receipt under these keys alone.
    with_an_old_receipt: Vec<String>,
}

/// `receipt` is the one that was sent for its lookups, where receipts stand in for a conversation.
pub(super) fn demand<'a>(
    guard: &'a Prerequisite,
    call: &'a Candidate<'a>,
    receipt: Option<&'a str>,
) -> Result<Demand<'a>, ToolError> {
    let mut columns = Vec::new();
    for pattern in guard.lookups.iter().chain(&guard.resets) {
        pattern.add_my_columns(Crossing::Never, &mut columns);
    }
    for change in &guard.resets {
        change.add_my_columns(Crossing::Collections, &mut columns);
    }

    let mut demand = Demand::default();
    let mut items = Vec::new();
    let mut item_of_check = Vec::new();
    // Many rows may share one long value, which is then hashed only once.
    let mut wanted_by_values: BTreeMap<Vec<String>, Wanted> = BTreeMap::new();
    for row in rows(&columns, call.values, MAX_ITEMS).map_err(|TooMany| too_many_items())? {
        let asked = alternatives(guard, &columns, &row)
            .map_err(|path| no_value(call.tool, path, call.language()))?;
        let mut wanted = Wanted::default();
        for one in &asked {
            let own = wanted_by_values
                .entry(one.summary(guard))
                .or_insert_with(|| one.wanted(guard, receipt));
            wanted.matches.extend_from_slice(&own.matches);
            wanted
                .with_an_old_receipt
                .extend_from_slice(&own.with_an_old_receipt);
        }
        add_checks(guard, wanted, receipt, &columns, &row, &mut demand.checks);
        item_of_check.resize(demand.checks.len(), items.len());
        items.push(asked);
    }
    if guard.once {
        use_up(
            wanted_by_values.into_values(),
            receipt.is_some(),
            call,
            &mut demand,
        );
    }
    demand.refusal = Some(Box::new(move |failures: &[Failure]| {
        let asked = &items[item_of_check[failures[0].check]];
        refusal(guard, asked, call, receipt.is_some())
    }));
    Ok(demand)
}

/// The alternatives that can be asked for one item. If there is none, the error is the path at
/// which the call lacks a value.
fn alternatives<'a>(
    guard: &'a Prerequisite,
    columns: &[Column],
    row: &[Cell],
) -> Result<Vec<Asked<'a>>, &'a Path> {
    let is_dropped = |one: &BoundKey<'_>| match one.cell {
        Cell::Value(_) => false,
        _ if guard.drops_absent_values() => true,
        Cell::Absent => false,
        Cell::Empty => !one.key.theirs.is_result(),
    };
    let mut asked = Vec::new();
    let mut lacking = None;
    for lookup in &guard.lookups {
        let mut bound = lookup.bind(Crossing::Never, columns, row);
        bound.retain(|one| !is_dropped(one));
        let lacks_a_value =
            |one: &&BoundKey<'_>| one.key.theirs.is_result() && !one.cell.is_a_value();
        match bound.iter().find(lacks_a_value) {
            Some(one) => lacking = Some(one.key.my_path().unwrap_or(&one.key.theirs)),
            None => asked.push(Asked { lookup, bound }),
        }
    }
    match lacking {
        Some(path) if asked.is_empty() => Err(path),
        _ => Ok(asked),
    }
}

impl Asked<'_> {
    /// Short texts that tell it from any other alternative or values.
    fn summary(&self, guard: &Prerequisite) -> Vec<String> {
        let accepts_empty = guard.accepts_empty(self.lookup);
        let mut summary = vec![self.lookup.tool.clone(), accepts_empty.to_string()];
        for BoundKey { key, cell } in &self.bound {
            summary.push(key.label());
            summary.extend([Form::Sent, Form::Exact].map(|form| cell.short(form).to_owned()));
        }
        summary
    }

    fn wanted(&self, guard: &Prerequisite, receipt: Option<&str>) -> Wanted {
        let key = |form, receipt| lookup_key(&self.lookup.tool, &parts(&self.bound, form), receipt);
        let mut matches = vec![key(Form::Exact, None)];
        if guard.accepts_empty(self.lookup) {
            matches.push(found_nothing(&matches[0]));
        }
        // The lookup's side may have no type that tells how to respell what is inside it.
        let is_respelt =
            |one: &BoundKey<'_>| one.cell.short(Form::Sent) != one.cell.short(Form::Exact);
        if self.bound.iter().any(is_respelt) {
            matches.push(key(Form::Sent, None));
        }
        Wanted {
            matches,
            with_an_old_receipt: Vec::from_iter(receipt.map(|_| key(Form::Sent, receipt))),
        }
    }
}

fn add_checks(
    guard: &Prerequisite,
    wanted: Wanted,
    receipt: Option<&str>,
    columns: &[Column],
    row: &[Cell],
    checks: &mut Vec<Check>,
) {
    let mut resets = Vec::new();
    for change in &guard.resets {
        let key = |whole, form| {
            let bound = change.bind(whole, columns, row);
            let has_items = !bound.iter().any(|one| one.cell.is_empty());
            has_items.then(|| reset_key(&start_key(&change.tool, &parts(&bound, form))))
        };
        let current = key(Crossing::Collections, Form::Merged);
        let old = key(Crossing::Never, Form::Old).filter(|old| Some(old) != current.as_ref());
        // While the change runs, every lookup is from before it or overlaps it.
        checks.extend(
            current
                .iter()
                .map(|key| is_zero(Place::Own, running(key), true)),
        );
        resets.extend(current.into_iter().chain(old));
    }

    let Wanted {
        mut matches,
        with_an_old_receipt,
    } = wanted;
    if let Some(receipt) = receipt {
        let shown = matches.iter().map(|key| with_receipt(key, receipt));
        let shown = shown.chain(with_an_old_receipt.clone()).collect();
        matches.extend(with_an_old_receipt);
        checks.push(Check::Marked {
            any_of: std::mem::replace(&mut matches, shown),
            within_ms: None,
            resets: Vec::new(),
        });
    }
    checks.push(Check::Marked {
        any_of: matches,
        within_ms: guard.within_ms,
        resets,
    });
}

/// A use ends every lookup that meets the call, whichever receipt that lookup has.
fn use_up(
    all: impl Iterator<Item = Wanted>,
    uses_receipts: bool,
    call: &Candidate<'_>,
    demand: &mut Demand<'_>,
) {
    let mut matches = BTreeSet::new();
    let mut of_receipts = BTreeSet::new();
    for wanted in all {
        matches.extend(wanted.matches);
        of_receipts.extend(wanted.with_an_old_receipt);
    }
    for key in &matches {
        demand.occupy(key, call);
        if uses_receipts {
            let key = with_any_receipt(key);
            demand.ending.push(Effect::UseUp { key: key.clone() });
            of_receipts.insert(key);
        }
    }
    let used = matches.into_iter().chain(of_receipts);
    demand.effects.extend(used.map(|key| Effect::UseUp { key }));
}

/// Names the call to make for the item that is not met.
fn refusal(
    guard: &Prerequisite,
    asked: &[Asked<'_>],
    call: &Candidate<'_>,
    uses_receipts: bool,
) -> ToolError {
    let must_find_something = |Asked { lookup, bound }: &Asked<'_>| {
        let other = call.others.signature(&lookup.tool);
        other.is_some_and(|other| other.result.may_be_empty())
            && !guard.accepts_empty(lookup)
            && !bound.iter().any(|one| one.key.theirs.is_result())
    };
    let advice = Refusal::LookupMissing {
        tool: call.tool,
        lookups: asked
            .iter()
            .map(|one| one.lookup.advised(&one.bound, call))
            .collect(),
        resets: guard.resets.iter().map(CallPattern::tool).collect(),
        within_ms: guard.within_ms,
        once: guard.once,
        must_find_something: asked.iter().any(must_find_something),
    };
    let mut error = guard
        .wording
        .refusal("precondition_failed", advice, call.language());
    if uses_receipts {
        let with_receipt = Refusal::ReceiptNeeded {
            advice: error.message(),
            lookups: guard.tools().collect(),
        };
        error = ToolError::new(error.code().to_owned(), call.language().say(with_receipt));
    }
    error.retryable().with_next_call(next_call(guard, call))
}

/// Among several lookups the model must choose, and the application's own message may ask for
/// something else first.
fn next_call(guard: &Prerequisite, call: &Candidate<'_>) -> Option<NextCall> {
    let [only] = guard.lookups.as_slice() else {
        return None;
    };
    let lookup = call.others.signature(only.tool())?;
    if !lookup.is_read_only || guard.wording.message.is_some() {
        return None;
    }
    Some(NextCall::Lookup {
        tool: lookup.name.to_owned(),
    })
}
