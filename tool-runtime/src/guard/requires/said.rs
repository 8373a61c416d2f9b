//! `said(..)`: the values of a call that the user must have written.

use crate::guard::machinery::candidate::Candidate;
use crate::guard::machinery::cell::{Cell, Form};
use crate::guard::machinery::kind::MAX_ITEMS;
use crate::guard::machinery::path::Path;
use crate::guard::machinery::reach::Signature;
use crate::guard::machinery::rows::{Column, Crossing, rows};
use crate::guard::machinery::values::Values;
use crate::schema::types::Types;

pub(super) fn column(path: &Path) -> Column<'_> {
    Column::new(path, Crossing::Always)
}

/// The texts to look for. A call with too many items has none, and its guard refuses it.
pub(in crate::guard) fn texts_at(path: &Path, values: Values<'_>) -> Vec<String> {
    let rows = rows(&[column(path)], values, MAX_ITEMS).unwrap_or_default();
    rows.iter().flatten().flat_map(texts).collect()
}

pub(super) fn is_said(value: &Cell, call: &Candidate<'_>) -> bool {
    texts(value).iter().any(|text| call.said.contains(text))
}

/// The value as the model spelt it, and in the spellings that stand for it.
fn texts(value: &Cell) -> Vec<String> {
    let mut texts = Vec::new();
    for form in [Form::Sent, Form::Exact] {
        let integer = || Some(value.text(form).parse::<i128>().ok()?.to_string());
        texts.extend(value.string(form).or_else(integer));
    }
    // People leave out the slash that ends the URL of a whole site.
    let site = texts.last().and_then(|url| url.strip_suffix('/'));
    let is_a_site = |url: &&str| {
        url.split_once("://")
            .is_some_and(|(_, host)| !host.contains('/'))
    };
    let site = site.filter(is_a_site).map(str::to_owned);
    texts.extend(site);
    texts
}

pub(super) fn check_type(own: Signature<'_>, path: &Path) -> Result<(), String> {
    if (Types::STRING | Types::INTEGER | Types::NULL).has(own.reach(path)?.types) {
        return Ok(());
    }
    Err(format!(
        "`said({path})` takes a string or an integer, or a list of them"
    ))
}
