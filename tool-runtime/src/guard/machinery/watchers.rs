//! The other side of guards on history: what is recorded of a tool's calls for the tools that
//! refer to it.

use std::collections::BTreeSet;

use super::candidate::{Candidate, Values};
use super::kind::{Demand, MAX_ITEMS, too_many_items};
use super::pattern::{start_key, store_key};
use super::rows::{Cell, Column, TooMany, rows};
use super::watch::{Purpose, Watch};
use crate::error::ToolError;
use crate::store::{Effect, Mark};
use crate::util::token::digest;

/// The most keys that one call's result is recorded under.
const MAX_KEYS: usize = 50_000;

/// All that the guards of a catalog need to know of one tool's calls.
#[derive(Clone, Default)]
pub(crate) struct Watchers {
    /// Each is a set of columns by which the tool is looked for.
    lookups: Vec<Vec<Column>>,
    is_ordered: bool,
    starts: Vec<(Vec<Column>, Purpose)>,
}

impl Watchers {
    pub(crate) fn add(&mut self, watch: &Watch<'_>) {
        let Purpose::Lookup { is_ordered } = watch.purpose else {
            let start = (watch.pattern.their_columns(), watch.purpose);
            if !self.starts.contains(&start) {
                self.starts.push(start);
            }
            return;
        };
        self.is_ordered |= is_ordered;
        // A call with no value for a key asks without that key, so each subset is recorded.
        let mut subsets = vec![Vec::new()];
        for key in &watch.pattern.keys {
            let without = if key.may_be_dropped() {
                subsets.clone()
            } else {
                Vec::new()
            };
            for subset in &mut subsets {
                subset.push(key.their_column());
            }
            subsets.extend(without);
        }
        for columns in subsets {
            if !self.lookups.contains(&columns) {
                self.lookups.push(columns);
            }
        }
    }

    /// Adds all that `other` needs to know.
    pub(crate) fn absorb(&mut self, other: &Self) {
        self.is_ordered |= other.is_ordered;
        for columns in &other.lookups {
            if !self.lookups.contains(columns) {
                self.lookups.push(columns.clone());
            }
        }
        for start in &other.starts {
            if !self.starts.contains(start) {
                self.starts.push(start.clone());
            }
        }
    }

    /// Whether it records each start that `other` does.
    pub(crate) fn has_the_starts_of(&self, other: &Self) -> bool {
        other.starts.iter().all(|start| self.starts.contains(start))
    }

    pub(crate) fn is_a_lookup(&self) -> bool {
        !self.lookups.is_empty()
    }

    pub(crate) fn is_ordered(&self) -> bool {
        self.is_ordered
    }

    pub(crate) fn watches_the_start(&self) -> bool {
        !self.starts.is_empty()
    }

    pub(crate) fn is_empty(&self) -> bool {
        !self.is_a_lookup() && !self.watches_the_start()
    }

    pub(crate) fn reach_the_caller(&self) -> bool {
        self.starts
            .iter()
            .any(|(_, purpose)| matches!(purpose, Purpose::Bar(span) if span.per_caller))
    }

    pub(crate) fn read_the_result(&self) -> bool {
        self.lookups
            .iter()
            .flatten()
            .any(|column| column.path.is_result())
    }

    /// The one mark that records a lookup, whichever guards may ask for it.
    pub(crate) fn mark(&self, lookup: &Lookup<'_>) -> Marked {
        let mut keys = BTreeSet::new();
        let mut is_partial = false;
        for columns in &self.lookups {
            match keys_of(columns, lookup) {
                Ok(more) if keys.len() + more.len() <= MAX_KEYS => keys.extend(more),
                _ => is_partial = true,
            }
        }
        // An equal call takes this mark's place, and so does not push other marks out.
        let mark = (!keys.is_empty()).then(|| Mark {
            key: digest(&keys),
            at: lookup.at,
            aliases: keys.into_iter().collect(),
            began: lookup.began,
        });
        Marked { mark, is_partial }
    }

    /// What must be recorded when the body starts.
    pub(crate) fn demand(&self, call: &Candidate<'_>) -> Result<Demand<'static>, ToolError> {
        let mut demand = Demand::default();
        for (columns, purpose) in &self.starts {
            let mut keys = BTreeSet::new();
            for row in rows(columns, call.values, MAX_ITEMS).map_err(|TooMany| too_many_items())? {
                if !row.iter().any(|cell| matches!(cell, Cell::Empty)) {
                    keys.insert(start_key(call.tool, columns, &row));
                }
            }
            for key in keys {
                demand.effects.push(match purpose {
                    Purpose::Bar(span) => {
                        Effect::Add(span.place(call)?, span.entry(span.bar_key(&key), call))
                    }
                    _ => Effect::Reset {
                        key: reset_key(&key),
                    },
                });
            }
        }
        Ok(demand)
    }
}

/// The keys under which a call is found by these columns.
fn keys_of(columns: &[Column], lookup: &Lookup<'_>) -> Result<BTreeSet<String>, TooMany> {
    let says_nothing = |(column, cell): (&Column, &Cell)| match cell {
        Cell::Value(_) => false,
        Cell::Absent => column.path.is_result(),
        Cell::Empty => true,
    };
    let mut keys = BTreeSet::new();
    for row in rows(columns, lookup.values, MAX_KEYS)? {
        if !columns.iter().zip(&row).any(says_nothing) {
            keys.insert(store_key(lookup.tool, columns, &row, lookup.receipt));
        }
    }
    Ok(keys)
}

pub(crate) struct Marked {
    /// `None` if no guard could find the lookup by any key.
    pub mark: Option<Mark>,
    /// The call has too many values, so it does not meet every guard that it would.
    pub is_partial: bool,
}

/// A call that has succeeded, and that a prerequisite may ask for.
pub(crate) struct Lookup<'a> {
    pub tool: &'a str,
    pub values: Values<'a>,
    pub receipt: Option<&'a str>,
    pub at: u64,
    /// The revision at which it was admitted.
    pub began: u64,
}

pub(in crate::guard) fn reset_key(key: &str) -> String {
    format!("reset:{key}")
}
