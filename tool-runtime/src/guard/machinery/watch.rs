//! What one guard needs to know of another tool's calls.

use std::collections::HashSet;

use serde_json::Value;
use tool_syntax::guard::Operator;

use super::cell::{Cell, Form};
use super::condition::InDoubt;
use super::keys::Part;
use super::pattern::{CallPattern, Key};
use super::reach::Signature;
use super::rows::{Column, Crossing, Row, TooMany, rows};
use super::span::Span;
use super::values::Values;
use crate::schema::meaning::Meaning;

pub(crate) struct Watch<'a> {
    pub pattern: &'a CallPattern,
    pub(in crate::guard) purpose: Purpose,
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::guard) enum Purpose {
    /// That it succeeded.
    Lookup(LookupTerms),
    /// That it started, which makes lookups stale.
    Reset,
    /// That it started, which forbids other calls.
    Bar(Span),
}

/// The options of a prerequisite that change what is recorded of its lookups.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::guard) struct LookupTerms {
    pub once: bool,
    pub has_resets: bool,
    pub if_present: bool,
    pub accepts_empty: bool,
}

impl Watch<'_> {
    /// Whether the guarded tool can only run after the other, which must so be in each of its roles.
    pub(crate) fn is_a_lookup(&self) -> bool {
        matches!(self.purpose, Purpose::Lookup(_))
    }

    /// Its keys as the watched tool reads them. `guarded` is the tool that has the guard.
    pub(super) fn keys(&self, guarded: Signature<'_>, watched: Signature<'_>) -> Vec<WatchedKey> {
        let watched = |key: &Key| WatchedKey {
            is_secret: key.is_secret(guarded, watched),
            meaning: key
                .right_path()
                .and_then(|mine| guarded.reach(mine).ok()?.meaning()),
            key: key.clone(),
        };
        self.pattern.keys.iter().map(watched).collect()
    }
}

/// One key of a guard, on the side of the watched tool.
#[derive(Clone)]
pub(super) struct WatchedKey {
    pub key: Key,
    /// What the guarded tool's value means.
    meaning: Option<Meaning>,
    pub is_secret: bool,
}

/// Two keys are equal if they record the same, whatever the guarded tools call their arguments.
impl PartialEq for WatchedKey {
    fn eq(&self, other: &Self) -> bool {
        self.column(Crossing::Never) == other.column(Crossing::Never)
            && self.key.operator == other.key.operator
            && self.literal() == other.literal()
    }
}

impl WatchedKey {
    pub(super) fn literal(&self) -> Option<&Value> {
        self.key.literal()
    }

    fn column(&self, whole: Crossing) -> Column<'_> {
        Column {
            meaning: self.meaning,
            is_secret: self.is_secret,
            ..self.key.their_column(whole)
        }
    }
}

/// How the watched tool's values are compared.
#[derive(Clone, Copy)]
pub(super) struct Comparison {
    /// How a key between two bare parameters reads a list.
    pub whole: Crossing,
    pub form: Form,
    pub in_doubt: InDoubt,
    pub max_rows: usize,
}

impl Comparison {
    /// The call's values for `keys`, in the rows that meet each literal and have no gap. A row has
    /// the literal as the guard spells it, since the guarded tool knows only that spelling.
    pub(super) fn rows(self, keys: &[WatchedKey], values: Values<'_>) -> Result<Vec<Row>, TooMany> {
        let columns: Vec<Column<'_>> = keys.iter().map(|key| key.column(self.whole)).collect();
        let mut kept = Vec::new();
        let mut spoilt = HashSet::new();
        for row in rows(&columns, values, self.max_rows)? {
            let mut cells = Row::new();
            let mut is_spoilt = false;
            for (WatchedKey { key, .. }, cell) in keys.iter().zip(row) {
                match key.literal() {
                    Some(literal) if self.needs_every_item(key) => {
                        is_spoilt |= !cell.is_empty() && !key.admits(&cell, self.in_doubt);
                        cells.push(Cell::of_literal(literal, None));
                    }
                    Some(literal) if key.admits(&cell, self.in_doubt) => {
                        cells.push(Cell::of_literal(literal, None));
                    }
                    None if key.is_gauged() || !is_a_gap(key, &cell) => cells.push(cell),
                    _ => break,
                }
            }
            if cells.len() == keys.len() {
                if is_spoilt {
                    spoilt.insert(subject(keys, &cells));
                }
                kept.push(cells);
            }
        }
        if !spoilt.is_empty() {
            kept.retain(|row| !spoilt.contains(&subject(keys, row)));
        }
        Ok(kept)
    }

    /// For `!=` to permit a call, it is not enough that some item of a list differs.
    fn needs_every_item(self, key: &Key) -> bool {
        key.operator == Operator::NotEqual && self.in_doubt == InDoubt::Fails
    }

    /// The ways in which the guarded tool may ask for one row. Where its side is a plain string, it
    /// may have copied the value as the watched tool spelt it.
    pub(super) fn askings<'a>(self, keys: &'a [WatchedKey], row: &'a [Cell]) -> Vec<Vec<Part<'a>>> {
        let mut respelt = Vec::new();
        let mut copied = Vec::new();
        let mut do_they_differ = false;
        for (watched, cell) in keys.iter().zip(row) {
            let part = Part {
                key: &watched.key,
                cell,
                form: self.form,
            };
            respelt.push(part);
            if watched.meaning.is_some() || cell.is_a_container() {
                copied.push(part);
                continue;
            }
            do_they_differ |= cell.short(Form::Sent) != cell.short(self.form);
            copied.push(Part {
                form: Form::Sent,
                ..part
            });
        }
        if do_they_differ {
            return vec![respelt, copied];
        }
        vec![respelt]
    }
}

fn is_a_gap(key: &Key, cell: &Cell) -> bool {
    cell.is_empty() || (key.left.is_result() && !cell.is_a_value())
}

/// What a row is about.
fn subject(keys: &[WatchedKey], row: &[Cell]) -> Vec<String> {
    let cells = keys.iter().zip(row).filter(|(own, _)| !own.key.is_gauged());
    let texts = cells.map(|(_, cell)| cell.short(Form::Merged));
    texts.map(str::to_owned).collect()
}
