//! How a scope starts, stays within its bounds, and ends.

use rusqlite::Connection;
use tool_runtime::store::{Scope, Time};

use crate::error::Result;
use crate::rows::Rows;
use crate::{marks, parcels, tallies, uses};

/// Brings a scope up to the present. Every operation starts with this.
pub fn touch<'a>(db: &'a Connection, scope: &Scope, time: Time) -> Result<Rows<'a>> {
    let key = scope.key();
    let sql = "INSERT INTO scopes (key, touched) VALUES (?, ?) ON CONFLICT DO NOTHING";
    db.execute(sql, (&key, time.now))?;
    let sql = "SELECT id, touched FROM scopes WHERE key = ?";
    let (id, touched) = db.query_row(sql, [&key], |row| Ok((row.get(0)?, row.get(1)?)))?;
    let rows = Rows { db, id };

    if scope.is_shared() && !time.keeps(touched) {
        rows.clear_what_is_not_timed()?;
        let sql = "UPDATE scopes SET life = random() & ?, revision = 0 WHERE id = ?";
        db.execute(sql, (i64::MAX, id))?;
    }
    let sql = "UPDATE scopes SET touched = max(touched, ?) WHERE id = ?";
    db.execute(sql, (time.now, id))?;
    rows.keep_until(time.now.saturating_add(time.retention_ms))?;
    tallies::subtract_ended(&rows, time)?;
    Ok(rows)
}

pub fn trim(rows: &Rows, scope: &Scope) -> Result<()> {
    marks::trim(rows, scope)?;
    uses::trim(rows, scope)?;
    parcels::trim(rows, scope)
}

/// A transaction adds at most two scopes, so deleting a few each time keeps up.
pub fn delete_some_idle_scopes(db: &Connection, time: Time) -> Result<()> {
    let sql = "DELETE FROM scopes
               WHERE id IN (SELECT id FROM scopes WHERE delete_after < ? LIMIT 4)";
    db.execute(sql, [time.now])?;
    Ok(())
}
