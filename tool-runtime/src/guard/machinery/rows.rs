//! The values that several paths reach in one call, as the rows of a table.
//!
//! A path crosses each list that it meets. Paths through the same list stay with the same item, and
//! paths through different lists give every combination.

use std::sync::Arc;

use tool_syntax::format::is_uuid;

use super::candidate::Values;
use super::path::{EACH, Path};
use crate::json::Json;
use crate::util::token::digest;

/// A longer value goes into a key as its digest, so that many rows can share it cheaply.
const MAX_SHORT_BYTES: usize = 64;

#[derive(Clone, PartialEq)]
pub(in crate::guard) struct Column {
    pub path: Path,
    /// It is a bare parameter that crosses no list.
    pub is_whole: bool,
}

#[derive(Clone)]
pub(in crate::guard) enum Cell {
    Value(Arc<CanonicalValue>),
    Absent,
    /// The path met a list or a map with nothing in it.
    Empty,
}

pub(in crate::guard) struct CanonicalValue {
    text: String,
    short: String,
    folded: String,
}

pub(in crate::guard) type Row = Vec<Cell>;

/// A call with too many items.
pub(in crate::guard) struct TooMany;

impl Column {
    pub(in crate::guard) fn crossing(path: &Path) -> Self {
        Self {
            path: path.clone(),
            is_whole: false,
        }
    }

    /// Its name in a key.
    pub(in crate::guard) fn label(&self) -> String {
        match self.path.as_bare() {
            Some(parameter) if self.is_whole => parameter.to_owned(),
            _ => format!("[]{}", self.path),
        }
    }
}

impl Cell {
    pub(in crate::guard) fn of(value: &Json<'_>) -> Self {
        Self::with_meaning(value.canonical(), Some(value))
    }

    /// `meant` is the same value with its defaults filled in.
    fn with_meaning(text: String, meant: Option<&Json<'_>>) -> Self {
        if text == "null" {
            return Self::Absent;
        }
        let folded = meant.map(|meant| shortened(&fold(meant).canonical()));
        Self::Value(Arc::new(CanonicalValue {
            short: shortened(&text),
            folded: folded.unwrap_or_else(|| shortened(&text)),
            text,
        }))
    }

    /// Canonical JSON.
    pub(in crate::guard) fn text(&self) -> &str {
        match self {
            Self::Value(value) => &value.text,
            Self::Absent | Self::Empty => "null",
        }
    }

    /// It is equal for two cells exactly when their text is.
    pub(in crate::guard) fn short(&self) -> &str {
        match self {
            Self::Value(value) => &value.short,
            Self::Absent | Self::Empty => "null",
        }
    }

    /// It is also equal for two spellings of one value. Restrictions are kept under this, so that
    /// a second spelling is no way round them.
    pub(in crate::guard) fn folded(&self) -> &str {
        match self {
            Self::Value(value) => &value.folded,
            Self::Absent | Self::Empty => "null",
        }
    }
}

fn shortened(text: &str) -> String {
    if text.len() > MAX_SHORT_BYTES {
        format!("#{}", digest([text]))
    } else {
        text.to_owned()
    }
}

/// Takes out what a body cannot tell apart: null members, and the case of a UUID.
fn fold<'a>(value: &Json<'a>) -> Json<'a> {
    match value {
        Json::String(text) if is_uuid(text) => Json::String(text.to_ascii_lowercase().into()),
        Json::Array(items) => Json::Array(items.iter().map(fold).collect()),
        Json::Object(entries) => {
            let mut folded = Vec::new();
            for (key, member) in entries {
                if !matches!(member, Json::Null) {
                    folded.push((key.clone(), fold(member)));
                }
            }
            Json::Object(folded)
        }
        other => other.clone(),
    }
}

/// What is left of one column's path.
#[derive(Clone, Copy)]
struct PathRest<'a> {
    column: usize,
    steps: &'a [String],
}

/// Some of a row's cells, each with its column.
type PartialRow = Vec<(usize, Cell)>;

/// There is always at least one row.
pub(in crate::guard) fn rows(
    columns: &[Column],
    values: Values<'_>,
    max: usize,
) -> Result<Vec<Row>, TooMany> {
    let mut whole = PartialRow::new();
    let mut by_root: Vec<(Option<&str>, Vec<PathRest<'_>>)> = Vec::new();
    for (column, Column { path, is_whole }) in columns.iter().enumerate() {
        match path.as_bare() {
            Some(parameter) if *is_whole => {
                let meant = values.with_defaults.get(parameter);
                whole.push((
                    column,
                    Cell::with_meaning(values.canonical(parameter), meant),
                ));
            }
            _ => add_to(
                &mut by_root,
                path.parameter.as_deref(),
                PathRest {
                    column,
                    steps: &path.steps,
                },
            ),
        }
    }
    let mut parts = vec![whole];
    for (root, rests) in by_root {
        let value = match root {
            Some(parameter) => values.with_defaults.get(parameter),
            None => values.result,
        };
        parts = product(parts, &expand(value, &rests, max)?, max)?;
    }
    let mut rows = Vec::new();
    for mut part in parts {
        part.sort_by_key(|&(column, _)| column);
        rows.push(part.into_iter().map(|(_, cell)| cell).collect());
    }
    Ok(rows)
}

fn expand(
    value: Option<&Json<'_>>,
    rests: &[PathRest<'_>],
    max: usize,
) -> Result<Vec<PartialRow>, TooMany> {
    let value = match value {
        None => return Ok(vec![filled(rests, &Cell::Absent)]),
        Some(Json::Array(items)) => return each(items.iter(), rests, max),
        Some(value) => value,
    };
    let mut ended = PartialRow::new();
    let mut by_step: Vec<(&str, Vec<PathRest<'_>>)> = Vec::new();
    for &PathRest { column, steps } in rests {
        match steps.split_first() {
            None => ended.push((column, Cell::of(value))),
            Some((step, steps)) => add_to(&mut by_step, step, PathRest { column, steps }),
        }
    }
    let mut parts = vec![ended];
    for (step, rests) in by_step {
        let inner = match value {
            Json::Object(entries) if step == EACH => {
                each(entries.iter().map(|(_, value)| value), &rests, max)?
            }
            _ => expand(value.get(step), &rests, max)?,
        };
        parts = product(parts, &inner, max)?;
    }
    Ok(parts)
}

fn each<'j>(
    items: impl Iterator<Item = &'j Json<'j>>,
    rests: &[PathRest<'_>],
    max: usize,
) -> Result<Vec<PartialRow>, TooMany> {
    let mut parts = Vec::new();
    for item in items {
        parts.extend(expand(Some(item), rests, max)?);
        if parts.len() > max {
            return Err(TooMany);
        }
    }
    if parts.is_empty() {
        parts.push(filled(rests, &Cell::Empty));
    }
    Ok(parts)
}

fn product(
    left: Vec<PartialRow>,
    right: &[PartialRow],
    max: usize,
) -> Result<Vec<PartialRow>, TooMany> {
    if left.len().saturating_mul(right.len()) > max {
        return Err(TooMany);
    }
    let mut parts = Vec::new();
    for first in left {
        parts.extend(right.iter().map(|second| [&first[..], second].concat()));
    }
    Ok(parts)
}

fn filled(rests: &[PathRest<'_>], cell: &Cell) -> PartialRow {
    rests
        .iter()
        .map(|rest| (rest.column, cell.clone()))
        .collect()
}

fn add_to<'a, K: PartialEq>(groups: &mut Vec<(K, Vec<PathRest<'a>>)>, key: K, rest: PathRest<'a>) {
    match groups.iter_mut().find(|(own, _)| *own == key) {
        Some((_, group)) => group.push(rest),
        None => groups.push((key, vec![rest])),
    }
}
