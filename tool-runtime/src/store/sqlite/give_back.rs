//! Gives back what a transaction spent, if its call never starts.

use rusqlite::Connection;

use super::error::Result;
use super::rows::Rows;
use super::{marks, parcels, tallies, uses};
use crate::store::items::{Entry, Mark, Parcel, Stamp};
use crate::store::scope::Time;

/// What one transaction spent in one scope.
pub(super) struct Spending {
    pub scope: i64,
    /// The scope's stamp just after the transaction.
    pub stamp: Stamp,
    pub spent: Vec<Spent>,
}

pub(super) enum Spent {
    Marks { key: String, marks: Vec<Mark> },
    Reset { key: String, earlier: u64 },
    Parcel(Parcel),
    Entry(Entry),
}

pub(super) fn give_back(db: &Connection, spendings: Vec<Spending>, time: Time) -> Result<()> {
    for Spending {
        scope,
        stamp,
        spent,
    } in spendings
    {
        let rows = Rows { db, id: scope };
        if spent.is_empty() || !rows.has_life(stamp.life)? {
            continue;
        }
        rows.raise_revision()?;
        for one in spent {
            undo(&rows, one, stamp, time)?;
        }
    }
    Ok(())
}

fn undo(rows: &Rows, spent: Spent, then: Stamp, time: Time) -> Result<()> {
    match spent {
        Spent::Marks { key, marks } => {
            if uses::recorded(rows, &key)? != Some(then.revision) {
                return Ok(());
            }
            for mark in marks {
                let is_replaced = marks::has(rows, &mark.key)?;
                if !is_replaced && marks::is_unused_since(rows, &mark, then)? {
                    marks::set(rows, &mark)?;
                }
            }
        }
        Spent::Reset { key, earlier } => {
            if uses::recorded(rows, &key)? == Some(then.revision) {
                uses::record(rows, &key, earlier)?;
            }
        }
        Spent::Parcel(parcel) => parcels::put(rows, &parcel, time)?,
        Spent::Entry(entry) => tallies::subtract(rows, &entry)?,
    }
    Ok(())
}
