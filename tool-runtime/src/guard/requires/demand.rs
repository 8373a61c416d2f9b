//! What a call with a prerequisite asks of the store.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::asked::{Item, Wanted, alternatives, ask};
use super::earlier::{Earlier, inquiries};
use super::prerequisite::Prerequisite;
use super::refusal::{not_allowed, not_met, reason_to_ask, still_running};
use super::resets::Resets;
use super::said::is_said;
use crate::error::ToolError;
use crate::guard::machinery::candidate::Candidate;
use crate::guard::machinery::keys::{only_to_use_up, with_receipt};
use crate::guard::machinery::kind::{Demand, MAX_ITEMS, too_many_items};
use crate::guard::machinery::presence::no_value;
use crate::guard::machinery::rows::{TooMany, rows};
use crate::store::{Check, Effect, Failure};

/// What a check of the store stands for.
#[derive(Clone, Copy)]
enum Checked<'a> {
    /// That a lookup meets the item with this number.
    Item(usize),
    /// That the newest lookup allows the value of the item with this number.
    Gauge(usize),
    /// That no call of this tool, which resets the item's lookup, is running.
    NotRunning(usize, &'a str),
}

impl Checked<'_> {
    fn item(self) -> usize {
        match self {
            Self::Item(item) | Self::Gauge(item) | Self::NotRunning(item, _) => item,
        }
    }
}

/// `receipt` is the one that was sent for its lookups, where receipts stand in for a conversation.
pub(super) fn demand<'a>(
    guard: &'a Prerequisite,
    call: &'a Candidate<'a>,
    receipt: Option<&'a str>,
) -> Result<Demand<'a>, ToolError> {
    let (alternatives, mut columns) = alternatives(guard, call);
    let resets = Resets::new(guard, call, &mut columns);
    let rows_of = |values| rows(&columns, values, MAX_ITEMS).map_err(|TooMany| too_many_items());
    let mut old_rows = Vec::new();
    if call.values.uncleaned.is_some() && !guard.resets.is_empty() {
        old_rows = rows_of(call.values.before_cleaning())?;
    }

    // The time in which a person decides does not age a lookup.
    let waited_ms = call
        .held_at
        .map_or(0, |held_at| call.now.saturating_sub(held_at));
    let within_ms = guard
        .within_ms
        .map(|within| within.saturating_add(waited_ms));

    let mut demand = Demand::default();
    let mut items = Vec::new();
    let mut checked = Vec::new();
    let mut to_use_up = Vec::new();
    // Many rows may share one long value, which is then hashed only once.
    let mut by_long_values: BTreeMap<Vec<String>, Wanted> = BTreeMap::new();
    for (place, row) in rows_of(call.values)?.iter().enumerate() {
        let asked = ask(guard, &alternatives, row)
            .map_err(|path| no_value(call.tool, path, call.language()))?;
        let Some(asked) = asked else { continue };
        if guard.has_a_user
            && asked
                .to_be_said
                .iter()
                .any(|(_, value)| is_said(value, call))
        {
            continue;
        }
        let item = items.len();
        let mut with_a_gauge = Wanted::default();
        let mut without_a_gauge = Wanted::default();
        let mut gauge = None;
        for one in &asked.lookups {
            let own = if one.has_a_long_value() {
                let known = by_long_values.entry(one.summary(guard));
                known.or_insert_with(|| one.wanted(guard, receipt)).clone()
            } else {
                one.wanted(guard, receipt)
            };
            if guard.once {
                to_use_up.push(own.clone());
            }
            match one.gauge_aliases() {
                Some(aliases) => {
                    gauge = Some(aliases);
                    with_a_gauge.add(own);
                }
                None => without_a_gauge.add(own),
            }
        }
        let gauge = gauge.map(|aliases| (without_a_gauge.clone(), aliases));
        let mut wanted = without_a_gauge;
        wanted.add(with_a_gauge);
        let reset_keys = resets.of_item(call, row, old_rows.get(place).unwrap_or(row));
        for (tool, check) in reset_keys.not_running {
            demand.checks.push(check);
            checked.push(Checked::NotRunning(item, tool));
        }
        let checks_for =
            |wanted, or_else| checks(within_ms, wanted, or_else, receipt, &reset_keys.keys);
        demand.checks.extend(checks_for(wanted, Vec::new()));
        checked.resize(demand.checks.len(), Checked::Item(item));
        if let Some((without_a_gauge, aliases)) = gauge {
            demand.checks.extend(checks_for(without_a_gauge, aliases));
            checked.resize(demand.checks.len(), Checked::Gauge(item));
        }
        items.push(Item {
            resets: reset_keys.keys,
            ..asked
        });
    }
    if guard.once {
        use_up(to_use_up, call, &mut demand);
    }
    Checks { items, checked }.explain(guard, call, receipt, &mut demand);
    Ok(demand)
}

/// The items of a call that the store must judge, and what each check of the store stands for.
struct Checks<'a> {
    items: Vec<Item<'a>>,
    checked: Vec<Checked<'a>>,
}

impl<'a> Checks<'a> {
    /// Gives `demand` what to say if some of them fail.
    fn explain(
        self,
        guard: &'a Prerequisite,
        call: &'a Candidate<'a>,
        receipt: Option<&'a str>,
        demand: &mut Demand<'a>,
    ) {
        let all = Arc::new(self);
        let same = all.clone();
        demand.inquiries = Some(Box::new(move |failures| {
            match same.checked[failures[0].check] {
                Checked::Item(item) => inquiries(guard, &same.items[item], call, receipt),
                Checked::Gauge(_) | Checked::NotRunning(..) => Vec::new(),
            }
        }));
        if guard.asks {
            demand.reason = Some(Box::new(move |failures| {
                let item = |failure: &Failure| &all.items[all.checked[failure.check].item()];
                let has_an_answer = matches!(all.checked[failures[0].check], Checked::Gauge(_))
                    || Earlier::of(guard, item(&failures[0]), call) == Earlier::RuledOut;
                reason_to_ask(guard, failures.iter().map(item), has_an_answer, call)
            }));
            return;
        }
        demand.refusal = Some(Box::new(move |failures| {
            match all.checked[failures[0].check] {
                Checked::Item(item) => not_met(guard, &all.items[item], call, receipt.is_some()),
                Checked::Gauge(item) => not_allowed(guard, &all.items[item].lookups, call),
                Checked::NotRunning(_, tool) => still_running(guard, tool, &failures[..1], call),
            }
        }));
    }
}

/// The checks that a lookup that is `wanted` counts, or that a mark has one of the keys `or_else`.
fn checks(
    within_ms: Option<u64>,
    wanted: Wanted,
    or_else: Vec<String>,
    receipt: Option<&str>,
    resets: &[String],
) -> Vec<Check> {
    let fresh = |any_of| Check::Marked {
        any_of,
        within_ms,
        resets: resets.to_vec(),
    };
    let Some(receipt) = receipt else {
        let mut any_of = wanted.matches;
        any_of.extend(wanted.unshared.into_iter().chain(or_else));
        return vec![fresh(any_of)];
    };
    // The match must still stand, and the receipt must be of a fresh lookup that showed it.
    let enough = [wanted.with_an_old_receipt, or_else].concat();
    let shown = wanted.matches.iter().map(|key| with_receipt(key, receipt));
    let shown = shown.chain(enough.clone()).collect();
    let standing = Check::Marked {
        any_of: [wanted.matches, wanted.unshared, enough].concat(),
        within_ms: None,
        resets: Vec::new(),
    };
    vec![standing, fresh(shown)]
}

/// A use ends every lookup that meets the call, whichever receipt or spelling that lookup has.
fn use_up(all: Vec<Wanted>, call: &Candidate<'_>, demand: &mut Demand<'_>) {
    let mut matches = BTreeSet::new();
    let mut used = BTreeSet::new();
    for wanted in all {
        matches.extend(wanted.matches.into_iter().chain(wanted.merged));
        used.extend(wanted.unshared);
        used.extend(wanted.with_an_old_receipt);
    }
    for key in matches {
        demand.occupy(&key, call);
        let alias = only_to_use_up(&key);
        demand.ending.push(Effect::UseUp { key: alias.clone() });
        used.extend([key, alias]);
    }
    demand
        .effects
        .extend(used.into_iter().map(|key| Effect::UseUp { key }));
}
