//! The lookups that would meet one item of a call, and the keys by which the store finds them.
//!
//! A successful lookup sets a mark, whose keys are digests of its name and its values. A call that
//! requires the lookup works out the same keys from its own values, one for each of its items.

use super::prerequisite::Prerequisite;
use super::said;
use crate::guard::machinery::binder::{Binder, Reading};
use crate::guard::machinery::candidate::Candidate;
use crate::guard::machinery::cell::{Cell, Form};
use crate::guard::machinery::gauge::Gauge;
use crate::guard::machinery::keys::{for_its_literals, found_nothing, lookup_key, parts};
use crate::guard::machinery::path::Path;
use crate::guard::machinery::pattern::{BoundKey, CallPattern, Key};
use crate::guard::machinery::rows::Column;

/// One of the lookups of which any will do, and where the call has its values for it.
pub(super) struct Alternative<'a> {
    lookup: &'a CallPattern,
    for_asking: Binder<'a>,
    /// Only `once` and a gauge need it.
    for_using_up: Option<Binder<'a>>,
}

/// What one alternative asks for one item.
pub(super) struct Asked<'a> {
    pub lookup: &'a CallPattern,
    /// Every key that is not dropped.
    pub all: Vec<BoundKey<'a>>,
    /// The values of those that take no gauge, read as the lookup's tool reads them.
    to_use_up: Vec<BoundKey<'a>>,
    gauged: Option<BoundKey<'a>>,
}

/// The keys by which the lookups that meet one item are found.
#[derive(Clone, Default)]
pub(super) struct Wanted {
    pub matches: Vec<String>,
    /// The aliases that stay when a match is ended only for another guard.
    pub unshared: Vec<String>,
    /// Release 0.1.0 recorded a lookup with a receipt under these keys alone.
    pub with_an_old_receipt: Vec<String>,
    /// With `once`, the key of each lookup whose values only may be the same.
    pub merged: Option<String>,
}

impl Wanted {
    /// Adds another alternative's keys.
    pub(super) fn add(&mut self, other: Self) {
        self.matches.extend(other.matches);
        self.unshared.extend(other.unshared);
        self.with_an_old_receipt.extend(other.with_an_old_receipt);
    }
}

/// The alternatives that are lookups, and the columns for [`ask`], of which each `said` has one of the
/// first.
pub(super) fn alternatives<'a>(
    guard: &'a Prerequisite,
    call: &Candidate<'_>,
) -> (Vec<Alternative<'a>>, Vec<Column<'a>>) {
    let mut columns = guard.said.iter().map(said::column).collect();
    let mut alternatives = Vec::new();
    for lookup in &guard.lookups {
        let mut binder = |reading| Binder::new(lookup, reading, call.borrowed, &mut columns);
        let is_used_up = guard.once || lookup.keys.iter().any(Key::is_gauged);
        alternatives.push(Alternative {
            lookup,
            for_asking: binder(Reading::Permission),
            for_using_up: is_used_up.then(|| binder(Reading::Use)),
        });
    }
    (alternatives, columns)
}

/// What would meet the guard for one item of a call.
pub(super) struct Item<'a> {
    pub lookups: Vec<Asked<'a>>,
    /// The item's value for each `said`.
    pub to_be_said: Vec<(&'a Path, Cell)>,
    /// A lookup must have begun after the last use of each of these keys.
    pub resets: Vec<String>,
}

/// `None` if the item needs nothing, since `if_present` drops its `said`. The error is the path at
/// which the call lacks a value, if that leaves it no alternative.
pub(super) fn ask<'a>(
    guard: &'a Prerequisite,
    alternatives: &[Alternative<'a>],
    row: &[Cell],
) -> Result<Option<Item<'a>>, &'a Path> {
    let is_dropped = |one: &BoundKey<'_>| match one.cell {
        Cell::Value(_) => false,
        _ if guard.drops_absent_values() => true,
        Cell::Absent => false,
        Cell::Empty => !one.key.needs_a_value(),
    };
    let bind = |binder: &Binder<'a>| {
        let mut bound = binder.bind(row);
        bound.retain(|one| !is_dropped(one));
        bound
    };
    let mut asked = Vec::new();
    let mut lacking = None;
    let mut to_be_said = Vec::new();
    for (path, cell) in guard.said.iter().zip(row) {
        if cell.is_a_value() {
            to_be_said.push((path, cell.clone()));
        } else if guard.drops_absent_values() {
            return Ok(None);
        } else {
            lacking = Some(path);
        }
    }
    for alternative in alternatives {
        let all = bind(&alternative.for_asking);
        let lacks_a_value = |one: &&BoundKey<'_>| one.key.needs_a_value() && !one.cell.is_a_value();
        if let Some(one) = all.iter().find(lacks_a_value) {
            lacking = one.key.right_path();
            continue;
        }
        let mut to_use_up = alternative.for_using_up.as_ref().map_or(Vec::new(), bind);
        let gauged = to_use_up.extract_if(.., |one| one.key.is_gauged()).last();
        asked.push(Asked {
            lookup: alternative.lookup,
            all,
            to_use_up,
            gauged,
        });
    }
    match lacking {
        Some(path) if asked.is_empty() && to_be_said.is_empty() => Err(path),
        _ => Ok(Some(Item {
            lookups: asked,
            to_be_said,
            resets: Vec::new(),
        })),
    }
}

impl<'a> Asked<'a> {
    /// The keys that take no gauge.
    fn bound(&self) -> impl Iterator<Item = &BoundKey<'a>> {
        self.all.iter().filter(|one| !one.key.is_gauged())
    }

    pub(super) fn has_a_long_value(&self) -> bool {
        self.bound().any(|one| one.cell.is_long())
    }

    /// Short texts that tell it from any other alternative or values.
    pub(super) fn summary(&self, guard: &Prerequisite) -> Vec<String> {
        let accepts_empty = guard.accepts_empty(self.lookup);
        let mut summary = vec![self.lookup.tool.clone(), accepts_empty.to_string()];
        for BoundKey { key, cell } in self.bound() {
            summary.extend([
                key.label().to_owned(),
                key.right_path().is_some().to_string(),
            ]);
            summary.push(cell.is_secret().to_string());
            summary.extend([Form::Sent, Form::Exact].map(|form| cell.short(form).to_owned()));
        }
        summary
    }

    /// The aliases of which its gauge must have one, if it takes a gauge.
    pub(super) fn gauge_aliases(&self) -> Option<Vec<String>> {
        let BoundKey { key, cell } = self.gauged.as_ref()?;
        let parts = parts(&self.to_use_up, Form::Exact);
        let subject = lookup_key(&self.lookup.tool, &parts, None);
        Some(Gauge::new(&subject, key, cell.is_secret()).asked_for(cell))
    }

    pub(super) fn wanted(&self, guard: &Prerequisite, receipt: Option<&str>) -> Wanted {
        let tool = &self.lookup.tool;
        let key = |form, receipt| lookup_key(tool, &parts(self.bound(), form), receipt);
        let mut matches = vec![key(Form::Exact, None)];
        if guard.accepts_empty(self.lookup) {
            matches.push(found_nothing(&matches[0]));
        }
        // The lookup's side may have no type that tells how to respell what is inside it.
        let is_respelt =
            |one: &BoundKey<'_>| one.cell.short(Form::Sent) != one.cell.short(Form::Exact);
        if self.bound().any(is_respelt) {
            matches.push(key(Form::Sent, None));
        }
        let merged = || lookup_key(tool, &parts(&self.to_use_up, Form::Merged), None);
        let alias = |key: &String| for_its_literals(key, self.bound().map(|one| one.key));
        Wanted {
            unshared: matches.iter().map(alias).collect(),
            matches,
            with_an_old_receipt: Vec::from_iter(receipt.map(|_| key(Form::Sent, receipt))),
            merged: guard.once.then(merged),
        }
    }
}
