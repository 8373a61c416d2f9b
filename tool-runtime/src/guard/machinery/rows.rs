//! The values that several paths reach in one call, as the rows of a table.
//!
//! A path crosses the lists that it meets. Paths through the same list stay with the same item, and
//! paths through different lists give every combination.

use super::cell::Cell;
use super::path::{EACH, Path};
use super::values::Values;
use crate::json::Json;
use crate::schema::Schema;
use crate::schema::interpreter::{Applicable, Interpreter};
use crate::schema::meaning::Meaning;

#[derive(Clone, Copy, PartialEq)]
pub(in crate::guard) struct Column<'a> {
    pub path: &'a Path,
    pub crossing: Crossing,
    /// What the value that it is compared with means. Its own value is then read in the same way.
    pub meaning: Option<Meaning>,
    /// Whether its value, or the one that it is compared with, is `sensitive`.
    pub is_secret: bool,
}

/// What a path does with a list at its end.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::guard) enum Crossing {
    /// The list is one value.
    Never,
    /// Each item is a value, unless the items are the parts of one thing, as in a tuple.
    Collections,
    /// Each item is a value.
    Always,
}

pub(in crate::guard) type Row = Vec<Cell>;

/// A call with too many items.
pub(in crate::guard) struct TooMany;

impl<'a> Column<'a> {
    pub(in crate::guard) fn new(path: &'a Path, crossing: Crossing) -> Self {
        Self {
            path,
            crossing,
            meaning: None,
            is_secret: false,
        }
    }
}

/// What is left of one column's path.
#[derive(Clone, Copy)]
struct PathRest<'a> {
    /// The column's place in a row.
    index: usize,
    column: &'a Column<'a>,
    steps: &'a [String],
}

/// Some of a row's cells, each with its column's place.
type PartialRow = Vec<(usize, Cell)>;

/// There is always at least one row.
pub(in crate::guard) fn rows(
    columns: &[Column<'_>],
    values: Values<'_>,
    max: usize,
) -> Result<Vec<Row>, TooMany> {
    if let Some(row) = only_row(columns, values) {
        return Ok(vec![row]);
    }
    let mut by_root: Vec<(Option<&str>, Vec<PathRest<'_>>)> = Vec::new();
    for (index, column) in columns.iter().enumerate() {
        let rest = PathRest {
            index,
            column,
            steps: &column.path.steps,
        };
        add_to(&mut by_root, column.path.parameter.as_deref(), rest);
    }
    let mut parts = vec![PartialRow::new()];
    for (root, rests) in by_root {
        parts = product(parts, expand_root(root, &rests, values, max)?, max)?;
    }
    let mut rows = Vec::new();
    for mut part in parts {
        part.sort_by_key(|&(index, _)| index);
        rows.push(part.into_iter().map(|(_, cell)| cell).collect());
    }
    Ok(rows)
}

/// The one row, if each path is a bare parameter that holds no list, as most are. This shortcut
/// gains 8% of a call with a key and a budget.
fn only_row(columns: &[Column<'_>], values: Values<'_>) -> Option<Row> {
    let mut row = Row::with_capacity(columns.len());
    if columns.is_empty() {
        return Some(row);
    }
    let budget = Interpreter::budget_for(values.arguments);
    let mut interpreter = Interpreter::new(values.schema, &budget);
    let root = interpreter.root(values.arguments);
    for column in columns {
        let name = column.path.as_bare()?;
        row.push(match values.arguments.get(name) {
            None => Cell::Absent,
            Some(Json::Array(_)) => return None,
            Some(value) => {
                let applicable = interpreter.member(&root, name, value);
                cell(&mut interpreter, value, &applicable, column)
            }
        });
    }
    interpreter.finish().then_some(row)
}

/// `parameter` is `None` for the result.
fn expand_root(
    parameter: Option<&str>,
    rests: &[PathRest<'_>],
    values: Values<'_>,
    max: usize,
) -> Result<Vec<PartialRow>, TooMany> {
    let (whole, schema): (_, Option<&Schema>) = match (parameter, values.result) {
        (Some(_), _) => (values.arguments, Some(values.schema)),
        (None, Some(result)) => (result, values.result_schema),
        (None, None) => return Ok(vec![filled(rests, &Cell::Absent)]),
    };
    let budget = Interpreter::budget_for(whole);
    let mut expander = Expander {
        interpreter: Interpreter::new(schema.unwrap_or(values.schema), &budget),
        max,
    };
    let root = match schema {
        Some(_) => expander.interpreter.root(whole),
        None => Applicable::default(),
    };
    let parts = match parameter {
        Some(name) => expander.member(whole, &root, name, rests)?,
        None => expander.expand(whole, &root, rests)?,
    };
    expander
        .interpreter
        .finish()
        .then_some(parts)
        .ok_or(TooMany)
}

struct Expander<'s> {
    interpreter: Interpreter<'s>,
    max: usize,
}

impl<'s> Expander<'s> {
    fn expand(
        &mut self,
        value: &Json<'_>,
        applicable: &Applicable<'s>,
        rests: &[PathRest<'_>],
    ) -> Result<Vec<PartialRow>, TooMany> {
        let mut ended = PartialRow::new();
        let mut crossing = Vec::new();
        let mut by_step: Vec<(&str, Vec<PathRest<'_>>)> = Vec::new();
        for &rest in rests {
            match rest.steps.split_first() {
                _ if crosses(rest, value, applicable) => crossing.push(rest),
                None => {
                    let cell = cell(&mut self.interpreter, value, applicable, rest.column);
                    ended.push((rest.index, cell));
                }
                Some((step, steps)) => add_to(&mut by_step, step, PathRest { steps, ..rest }),
            }
        }
        let mut parts = vec![ended];
        if let Json::Array(items) = value
            && !crossing.is_empty()
        {
            parts = product(parts, self.items(items, applicable, &crossing)?, self.max)?;
        }
        for (step, rests) in by_step {
            let inner = match value {
                Json::Object(entries) if step == EACH => {
                    let mut inner = Vec::new();
                    for (key, member) in entries {
                        let applicable = self.interpreter.member(applicable, key, member);
                        self.add_rows(member, &applicable, &rests, &mut inner)?;
                    }
                    or_empty(inner, &rests)
                }
                _ => self.member(value, applicable, step, &rests)?,
            };
            parts = product(parts, inner, self.max)?;
        }
        Ok(parts)
    }

    fn member(
        &mut self,
        object: &Json<'_>,
        applicable: &Applicable<'s>,
        key: &str,
        rests: &[PathRest<'_>],
    ) -> Result<Vec<PartialRow>, TooMany> {
        let Some(member) = object.get(key) else {
            return Ok(vec![filled(rests, &Cell::Absent)]);
        };
        let applicable = self.interpreter.member(applicable, key, member);
        self.expand(member, &applicable, rests)
    }

    fn items(
        &mut self,
        items: &[Json<'_>],
        applicable: &Applicable<'s>,
        rests: &[PathRest<'_>],
    ) -> Result<Vec<PartialRow>, TooMany> {
        let mut parts = Vec::new();
        for (index, item) in items.iter().enumerate() {
            let applicable = self.interpreter.item(applicable, index, item);
            self.add_rows(item, &applicable, rests, &mut parts)?;
        }
        Ok(or_empty(parts, rests))
    }

    fn add_rows(
        &mut self,
        value: &Json<'_>,
        applicable: &Applicable<'s>,
        rests: &[PathRest<'_>],
        parts: &mut Vec<PartialRow>,
    ) -> Result<(), TooMany> {
        parts.extend(self.expand(value, applicable, rests)?);
        if parts.len() > self.max {
            return Err(TooMany);
        }
        Ok(())
    }
}

fn cell<'s>(
    interpreter: &mut Interpreter<'s>,
    value: &Json<'_>,
    applicable: &Applicable<'s>,
    column: &Column<'_>,
) -> Cell {
    let respell = |strictness| {
        column
            .meaning
            .and_then(|meaning| meaning.respell(value, strictness))
            .unwrap_or_else(|| interpreter.respell(applicable, value, strictness))
    };
    Cell::of(value, applicable.meaning(), column.is_secret, respell)
}

/// Whether `value` is a list whose items the path goes on to.
fn crosses(rest: PathRest<'_>, value: &Json<'_>, applicable: &Applicable<'_>) -> bool {
    if !matches!(value, Json::Array(_)) {
        return false;
    }
    match rest.column.crossing {
        _ if !rest.steps.is_empty() => true,
        Crossing::Never => false,
        Crossing::Collections => !applicable.is_one_thing(),
        Crossing::Always => true,
    }
}

fn or_empty(mut parts: Vec<PartialRow>, rests: &[PathRest<'_>]) -> Vec<PartialRow> {
    if parts.is_empty() {
        parts.push(filled(rests, &Cell::Empty));
    }
    parts
}

fn product(
    left: Vec<PartialRow>,
    right: Vec<PartialRow>,
    max: usize,
) -> Result<Vec<PartialRow>, TooMany> {
    if left.len().saturating_mul(right.len()) > max {
        return Err(TooMany);
    }
    // Most products start from the one empty row, and need no copy of the rows on the right.
    // This, with reading a result only once for `Output::is_empty`, gains 9% of a lookup.
    if matches!(&left[..], [only] if only.is_empty()) {
        return Ok(right);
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
        .map(|rest| (rest.index, cell.clone()))
        .collect()
}

fn add_to<'a, K: PartialEq>(groups: &mut Vec<(K, Vec<PathRest<'a>>)>, key: K, rest: PathRest<'a>) {
    match groups.iter_mut().find(|(own, _)| *own == key) {
        Some((_, group)) => group.push(rest),
        None => groups.push((key, vec![rest])),
    }
}
