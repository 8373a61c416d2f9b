//! Finds the guarded call's values for the keys of a pattern.

use super::borrowed::BorrowedKeys;
use super::cell::Cell;
use super::condition::Operand;
use super::pattern::{BoundKey, CallPattern, Key};
use super::rows::{Column, Crossing};

/// Where in a row of the guarded call's values each key of one pattern has its value.
pub(in crate::guard) struct Binder<'a> {
    sources: Vec<(&'a Key, Source)>,
}

enum Source {
    Literal(Cell),
    Column(usize),
}

/// How the guarded call's values are read.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::guard) enum Reading {
    /// As the body gets them, to ask for a lookup.
    Permission,
    /// As the lookup's tool reads them, to use the lookup up.
    Use,
    /// As the other tool reads them, and a list item by item, for a ban or a reset.
    Restriction,
    /// As release 0.1.0 read them for a ban or a reset.
    Old,
}

impl<'a> Binder<'a> {
    /// Adds the `columns` that this side of the keys needs.
    pub(in crate::guard) fn new(
        pattern: &'a CallPattern,
        reading: Reading,
        borrowed: &BorrowedKeys,
        columns: &mut Vec<Column<'a>>,
    ) -> Self {
        let whole = match reading {
            Reading::Restriction => Crossing::Collections,
            Reading::Permission | Reading::Use | Reading::Old => Crossing::Never,
        };
        let mut sources = Vec::new();
        for key in &pattern.keys {
            let source = match &key.right {
                Operand::Literal(value) => Source::Literal(Cell::of_literal(value, None)),
                Operand::Path(mine) => {
                    let mut column = Column::new(mine, key.crossing(whole));
                    if let Some(borrowed) = borrowed.get(&pattern.tool, key)
                        && reading != Reading::Old
                    {
                        column.is_secret = borrowed.is_secret;
                        column.meaning =
                            borrowed.meaning.filter(|_| reading != Reading::Permission);
                    }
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

fn place_of<'a>(column: Column<'a>, columns: &mut Vec<Column<'a>>) -> usize {
    if let Some(place) = columns.iter().position(|own| *own == column) {
        return place;
    }
    columns.push(column);
    columns.len() - 1
}
