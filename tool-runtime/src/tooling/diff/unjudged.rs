//! Compares the entries of catalog files that did not become tools.

use std::collections::BTreeMap;

use super::change::Change;
use super::found::Found;
use crate::catalog::{Tools, Unjudged};

/// An entry that cannot be read is known to be unchanged only if it is the same JSON on both sides.
pub(super) fn compare(old: &Tools, new: &Tools) -> Vec<Change> {
    let (before, after) = (by_name(old), by_name(new));
    let mut changes = Vec::new();
    for (name, entries) in &before {
        let mut found = Found::default();
        match after.get(name) {
            Some(others) if are_same(entries, others) => {}
            Some(others) => cannot_compare(others[0], &mut found),
            None if name.is_empty() || new.get(name).is_some() => {
                cannot_compare(entries[0], &mut found)
            }
            None => found.breaking("", "the tool was removed"),
        }
        changes.extend(found.into_changes(name));
    }
    for (name, entries) in &after {
        if before.contains_key(name) {
            continue;
        }
        let mut found = Found::default();
        if entries[0].is_built_in && old.get(name).is_none() {
            found.compatible("", "the tool was added");
        } else {
            cannot_compare(entries[0], &mut found);
        }
        changes.extend(found.into_changes(name));
    }
    changes
}

fn cannot_compare(entry: &Unjudged, found: &mut Found) {
    found.breaking("", format!("it could not be compared ({})", entry.reason));
}

pub(super) fn by_name(tools: &Tools) -> BTreeMap<&str, Vec<&Unjudged>> {
    let mut named: BTreeMap<&str, Vec<&Unjudged>> = BTreeMap::new();
    for entry in tools.unjudged.iter() {
        named.entry(&entry.name).or_default().push(entry);
    }
    named
}

fn are_same(old: &[&Unjudged], new: &[&Unjudged]) -> bool {
    let is_same = |(old, new): (&&Unjudged, &&Unjudged)| {
        old.definition.is_some() && old.definition == new.definition
    };
    old.len() == new.len() && old.iter().zip(new).all(is_same)
}
