//! Finds the guarded call's values for the keys of a pattern.

use super::borrowed::BorrowedMeanings;
use super::cell::Cell;
use super::pattern::{BoundKey, CallPattern, Key, Mine};
use super::rows::{Column, Crossing};

/// Where in a row of the guarded call's values each key of one pattern has its value.
pub(in crate::guard) struct Binder<'a> {
    sources: Vec<(&'a Key, Source)>,
}

enum Source {
    Literal(Cell),
    Column(usize),
}

impl<'a> Binder<'a> {
    /// Adds the `columns` that this side of the keys needs. `whole` is how a key between two bare
    /// parameters reads a list.
    pub(in crate::guard) fn new(
        pattern: &'a CallPattern,
        whole: Crossing,
        borrowed: &BorrowedMeanings,
        columns: &mut Vec<Column>,
    ) -> Self {
        let mut sources = Vec::new();
        for key in &pattern.keys {
            let source = match &key.mine {
                Mine::Literal(value) => Source::Literal(Cell::of_literal(value, None)),
                Mine::Path(mine) => {
                    let column = Column {
                        meaning: borrowed.get(&pattern.tool, key),
                        ..Column::new(mine, key.crossing(whole))
                    };
                    Source::Column(place_of(column, columns))
                }
            };
            sources.push((key, source));
        }
        Self { sources }
    }

    /// Each key, with this side's value in one row of a table that has those columns.
    pub(in crate::guard) fn bind(&self, row: &[Cell]) -> Vec<BoundKey<'a>> {
        let mut bound = Vec::new();
        for (key, source) in &self.sources {
            let cell = match source {
                Source::Literal(cell) => cell,
                Source::Column(place) => &row[*place],
            };
            bound.push(BoundKey {
                key,
                cell: cell.clone(),
            });
        }
        bound
    }
}

fn place_of(column: Column, columns: &mut Vec<Column>) -> usize {
    if let Some(place) = columns.iter().position(|own| *own == column) {
        return place;
    }
    columns.push(column);
    columns.len() - 1
}
