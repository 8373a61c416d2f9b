//! The lookups that would meet one item of a call, and the keys by which the store finds them.
//!
//! A successful lookup sets a mark, whose keys are digests of its name and its values. A call that
//! requires the lookup works out the same keys from its own values, one for each of its items.

use super::prerequisite::Prerequisite;
use crate::guard::machinery::binder::{Binder, Reading};
use crate::guard::machinery::candidate::Candidate;
use crate::guard::machinery::cell::{Cell, Form};
use crate::guard::machinery::keys::{for_its_literals, found_nothing, lookup_key, parts};
use crate::guard::machinery::path::Path;
use crate::guard::machinery::pattern::{BoundKey, CallPattern};
use crate::guard::machinery::rows::Column;

/// One of the lookups of which any will do, and where the call has its values for it.
pub(super) struct Alternative<'a> {
    lookup: &'a CallPattern,
    for_asking: Binder<'a>,
    for_using_up: Binder<'a>,
}

/// What one alternative asks for one item.
pub(super) struct Asked<'a> {
    pub lookup: &'a CallPattern,
    pub bound: Vec<BoundKey<'a>>,
    /// The same values, read as the lookup's tool reads them.
    to_use_up: Vec<BoundKey<'a>>,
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

/// Adds the `columns` that they need.
pub(super) fn alternatives<'a>(
    guard: &'a Prerequisite,
    call: &Candidate<'_>,
    columns: &mut Vec<Column>,
) -> Vec<Alternative<'a>> {
    let mut alternatives = Vec::new();
    for lookup in &guard.lookups {
        alternatives.push(Alternative {
            lookup,
            for_asking: Binder::new(lookup, Reading::Permission, call.borrowed, columns),
            for_using_up: Binder::new(lookup, Reading::Use, call.borrowed, columns),
        });
    }
    alternatives
}

/// The alternatives that can be asked for one item. If there is none, the error is the path at
/// which the call lacks a value.
pub(super) fn ask<'a>(
    guard: &Prerequisite,
    alternatives: &[Alternative<'a>],
    row: &[Cell],
) -> Result<Vec<Asked<'a>>, &'a Path> {
    let is_dropped = |one: &BoundKey<'_>| match one.cell {
        Cell::Value(_) => false,
        _ if guard.drops_absent_values() => true,
        Cell::Absent => false,
        Cell::Empty => !one.key.theirs.is_result(),
    };
    let bind = |binder: &Binder<'a>| {
        let mut bound = binder.bind(row);
        bound.retain(|one| !is_dropped(one));
        bound
    };
    let mut asked = Vec::new();
    let mut lacking = None;
    for alternative in alternatives {
        let bound = bind(&alternative.for_asking);
        let lacks_a_value =
            |one: &&BoundKey<'_>| one.key.theirs.is_result() && !one.cell.is_a_value();
        match bound.iter().find(lacks_a_value) {
            Some(one) => lacking = Some(one.key.my_path().unwrap_or(&one.key.theirs)),
            None => asked.push(Asked {
                lookup: alternative.lookup,
                bound,
                to_use_up: bind(&alternative.for_using_up),
            }),
        }
    }
    match lacking {
        Some(path) if asked.is_empty() => Err(path),
        _ => Ok(asked),
    }
}

impl Asked<'_> {
    /// Short texts that tell it from any other alternative or values.
    pub(super) fn summary(&self, guard: &Prerequisite) -> Vec<String> {
        let accepts_empty = guard.accepts_empty(self.lookup);
        let mut summary = vec![self.lookup.tool.clone(), accepts_empty.to_string()];
        for BoundKey { key, cell } in &self.bound {
            summary.extend([key.label(), key.my_path().is_some().to_string()]);
            summary.push(cell.is_secret().to_string());
            summary.extend([Form::Sent, Form::Exact].map(|form| cell.short(form).to_owned()));
        }
        summary
    }

    pub(super) fn wanted(&self, guard: &Prerequisite, receipt: Option<&str>) -> Wanted {
        let tool = &self.lookup.tool;
        let key = |form, receipt| lookup_key(tool, &parts(&self.bound, form), receipt);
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
        let merged = || lookup_key(tool, &parts(&self.to_use_up, Form::Merged), None);
        let alias = |key: &String| for_its_literals(key, self.bound.iter().map(|one| one.key));
        Wanted {
            unshared: matches.iter().map(alias).collect(),
            matches,
            with_an_old_receipt: Vec::from_iter(receipt.map(|_| key(Form::Sent, receipt))),
            merged: guard.once.then(merged),
        }
    }
}
