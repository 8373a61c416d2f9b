//! What a call with a prerequisite asks of the store.

use std::collections::{BTreeMap, BTreeSet};

use super::asked::{Wanted, alternatives, ask};
use super::prerequisite::Prerequisite;
use super::refusal::{lookup_missing, still_running};
use super::resets::Resets;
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
    /// That no call of this tool, which resets the lookup, is running.
    NotRunning(&'a str),
}

/// `receipt` is the one that was sent for its lookups, where receipts stand in for a conversation.
pub(super) fn demand<'a>(
    guard: &'a Prerequisite,
    call: &'a Candidate<'a>,
    receipt: Option<&'a str>,
) -> Result<Demand<'a>, ToolError> {
    let mut columns = Vec::new();
    let alternatives = alternatives(guard, call, &mut columns);
    let resets = Resets::new(guard, call, &mut columns);
    let rows_of = |values| rows(&columns, values, MAX_ITEMS).map_err(|TooMany| too_many_items());
    let mut old_rows = Vec::new();
    if call.values.uncleaned.is_some() && !guard.resets.is_empty() {
        old_rows = rows_of(call.values.before_cleaning())?;
    }

    let mut demand = Demand::default();
    let mut items = Vec::new();
    let mut checked = Vec::new();
    // Many rows may share one long value, which is then hashed only once.
    let mut wanted_by_values: BTreeMap<Vec<String>, Wanted> = BTreeMap::new();
    for (item, row) in rows_of(call.values)?.iter().enumerate() {
        let asked = ask(guard, &alternatives, row)
            .map_err(|path| no_value(call.tool, path, call.language()))?;
        let mut wanted = Wanted::default();
        for one in &asked {
            let own = wanted_by_values
                .entry(one.summary(guard))
                .or_insert_with(|| one.wanted(guard, receipt));
            wanted.matches.extend_from_slice(&own.matches);
            wanted.unshared.extend_from_slice(&own.unshared);
            wanted
                .with_an_old_receipt
                .extend_from_slice(&own.with_an_old_receipt);
        }
        let reset_keys = resets.of_item(call, row, old_rows.get(item).unwrap_or(row));
        for (tool, check) in reset_keys.not_running {
            demand.checks.push(check);
            checked.push(Checked::NotRunning(tool));
        }
        add_checks(guard, wanted, receipt, reset_keys.keys, &mut demand.checks);
        checked.resize(demand.checks.len(), Checked::Item(item));
        items.push(asked);
    }
    if guard.once {
        use_up(wanted_by_values.into_values(), call, &mut demand);
    }
    let refuse = move |failures: &[Failure]| match checked[failures[0].check] {
        Checked::Item(item) => lookup_missing(guard, &items[item], call, receipt.is_some()),
        Checked::NotRunning(tool) => still_running(guard, tool, &failures[..1], call),
    };
    demand.refusal = Some(Box::new(refuse));
    Ok(demand)
}

fn add_checks(
    guard: &Prerequisite,
    wanted: Wanted,
    receipt: Option<&str>,
    resets: Vec<String>,
    checks: &mut Vec<Check>,
) {
    let fresh = |any_of| Check::Marked {
        any_of,
        within_ms: guard.within_ms,
        resets,
    };
    let Some(receipt) = receipt else {
        checks.push(fresh([wanted.matches, wanted.unshared].concat()));
        return;
    };
    // The match must still stand, and the receipt must be of a fresh lookup that showed it.
    let old = wanted.with_an_old_receipt;
    let shown = wanted.matches.iter().map(|key| with_receipt(key, receipt));
    let shown = shown.chain(old.clone()).collect();
    let standing = Check::Marked {
        any_of: [wanted.matches, wanted.unshared, old].concat(),
        within_ms: None,
        resets: Vec::new(),
    };
    checks.extend([standing, fresh(shown)]);
}

/// A use ends every lookup that meets the call, whichever receipt or spelling that lookup has.
fn use_up(all: impl Iterator<Item = Wanted>, call: &Candidate<'_>, demand: &mut Demand<'_>) {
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
