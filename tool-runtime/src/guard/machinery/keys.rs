//! The recipes for the keys under which the store knows of a call.
//!
//! The watched tool makes a key from its own values, and the guarded tool makes the same key from
//! its side. Stores hold these keys, so the recipes are part of their format.

use std::iter::once;

use super::cell::{Cell, Form};
use super::pattern::{BoundKey, Key};
use crate::secret::digests::{digest_of, is_secret};

/// One key of a guard, with the value that one side has for it.
#[derive(Clone, Copy)]
pub(in crate::guard) struct Part<'a> {
    pub key: &'a Key,
    pub cell: &'a Cell,
    pub form: Form,
}

/// The parts of the guarded call's side, all in one `form`.
pub(in crate::guard) fn parts<'a, 'k: 'a>(
    bound: impl IntoIterator<Item = &'a BoundKey<'k>>,
    form: Form,
) -> Vec<Part<'a>> {
    let part = |one: &'a BoundKey<'k>| Part {
        key: one.key,
        cell: &one.cell,
        form,
    };
    bound.into_iter().map(part).collect()
}

fn has_a_secret(parts: &[Part<'_>]) -> bool {
    parts.iter().any(|part| part.cell.is_secret())
}

/// The key of a lookup that succeeded with these values. Only release 0.1.0 gave an `old_receipt`.
pub(in crate::guard) fn lookup_key(
    tool: &str,
    parts: &[Part<'_>],
    old_receipt: Option<&str>,
) -> String {
    // A key of whole values is made once for a call, so a long value need not be shortened.
    let are_all_whole = parts.iter().all(|part| part.key.is_whole());
    let labelled = parts.iter().flat_map(|Part { key, cell, form }| {
        let value = if are_all_whole {
            cell.text(*form)
        } else {
            cell.short(*form)
        };
        [key.label(), value]
    });
    let texts = once(tool).chain(labelled).chain(old_receipt);
    digest_of(texts, has_a_secret(parts))
}

/// The same `key` for a lookup that found nothing, which only some guards accept.
pub(in crate::guard) fn found_nothing(key: &str) -> String {
    format!("empty:{key}")
}

/// The same `key` for only those guards whose `keys` have their literals in the same places.
///
/// One guard's literal may be the value of another's argument, and the two then share `key`. A newer
/// lookup ends `key` for the first guard, so the second needs an alias of its own.
pub(in crate::guard) fn for_its_literals<'k>(
    key: &str,
    keys: impl Iterator<Item = &'k Key>,
) -> String {
    let mut alias = String::with_capacity(key.len() + 8);
    alias.extend(keys.map(|one| if one.right_path().is_some() { '-' } else { '=' }));
    alias + ":" + key
}

/// An alias which shows that a lookup met all of `key` but a literal on its result. It permits nothing.
pub(in crate::guard) fn ruled_out(key: &str) -> String {
    format!("no:{key}")
}

/// An alias which shows that a lookup would have had `key` if it had found something.
pub(in crate::guard) fn in_vain(key: &str) -> String {
    format!("vain:{key}")
}

/// The same `key` for the one lookup that has this receipt.
pub(in crate::guard) fn with_receipt(key: &str, receipt: &str) -> String {
    digest_of(["", "receipt", key, receipt], is_secret(key))
}

/// An alias by which a use of `key` ends a lookup that `key` does not find: one with a receipt, or
/// one that spelt its values otherwise. It permits nothing.
pub(in crate::guard) fn only_to_use_up(key: &str) -> String {
    format!("any:{key}")
}

/// The key of a call that has started with these values.
pub(in crate::guard) fn start_key(tool: &str, parts: &[Part<'_>]) -> String {
    let labelled = parts
        .iter()
        .flat_map(|part| [part.key.label(), part.cell.short(part.form)]);
    let texts = once(tool).chain(labelled);
    digest_of(texts, has_a_secret(parts))
}

/// The key whose use makes lookups stale, for a call with this `start_key`.
pub(in crate::guard) fn reset_key(start_key: &str) -> String {
    format!("reset:{start_key}")
}

/// The tally of the running calls that use up or reset `key`.
pub(in crate::guard) fn running(key: &str) -> String {
    format!("running:{key}")
}
