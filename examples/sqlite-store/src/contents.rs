//! A whole scope, for saving and restoring a session.

use tool_runtime::store::{Contents, Time};

use crate::counters::Counters;
use crate::error::Result;
use crate::rows::Rows;
use crate::{marks, notes, parcels, tallies, uses};

pub fn read(rows: &Rows, time: Time) -> Result<Contents> {
    let mut contents = Contents::default();
    contents.stamp = rows.stamp()?;
    contents.marks = marks::all(rows)?;
    contents.parcels = parcels::live(rows, time)?;
    contents.uses = uses::all(rows)?;
    contents.tallies = Counters::lasting(rows).all()?;
    contents.timed = tallies::timed_entries(rows)?;
    contents.notes = notes::all(rows)?;
    Ok(contents)
}

pub fn replace(rows: &Rows, new: &Contents) -> Result<()> {
    rows.clear_what_is_not_timed()?;
    tallies::clear_timed(rows)?;

    let sql = "UPDATE scopes SET revision = ?, use_floor = ? WHERE id = ?";
    rows.db
        .execute(sql, (new.stamp.revision, new.uses.floor, rows.id))?;
    for mark in &new.marks {
        marks::set(rows, mark)?;
    }
    for parcel in &new.parcels {
        parcels::insert(rows, parcel)?;
    }
    for (key, &revision) in &new.uses.revisions {
        uses::record(rows, key, revision)?;
    }
    for (key, &value) in &new.tallies {
        Counters::lasting(rows).set(key, value)?;
    }
    for entry in &new.timed {
        tallies::add(rows, entry)?;
    }
    for (key, value) in &new.notes {
        notes::set(rows, key, value)?;
    }
    Ok(())
}
