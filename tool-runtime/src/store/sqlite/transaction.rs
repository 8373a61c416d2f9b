//! The steps of a transaction: checks, room, effects and reads.

use rusqlite::Connection;

use super::error::Result;
use super::give_back::{Spending, Spent};
use super::rows::Rows;
use super::{life, marks, notes, parcels, tallies, uses};
use crate::store::items::Stamp;
use crate::store::scope::{Scope, Time};
use crate::store::transaction::{Check, Effect, Place, Read, Transaction};
use crate::store::verdict::Failure;

pub(super) enum Ending {
    Refused(Vec<Failure>),
    /// It is no `Err`, since that would roll back the touch that keeps the scope from ending.
    Full,
    Committed {
        stamp: Stamp,
        values: Vec<String>,
        spent: Vec<Spending>,
    },
}

/// One scope, and the effects that are for it.
struct Part<'a> {
    scope: Scope,
    rows: Rows<'a>,
    effects: Vec<&'a Effect>,
}

/// The ledger's own scope comes first, and then its caller's if it has one.
const OWN: usize = 0;

pub(super) fn run(
    db: &Connection,
    scope: &Scope,
    asked: &Transaction,
    time: Time,
) -> Result<Ending> {
    let mut parts = vec![Part::touch(db, scope.clone(), time)?];
    if let Some(caller) = scope.of_its_caller() {
        parts.push(Part::touch(db, caller, time)?);
    }
    let ending = run_on(&mut parts, asked, time)?;
    for part in &parts {
        life::set_end(&part.rows, &part.scope, time)?;
    }
    life::delete_some_idle_scopes(db, time)?;
    Ok(ending)
}

fn run_on<'a>(parts: &mut [Part<'a>], asked: &'a Transaction, time: Time) -> Result<Ending> {
    let mut failures = Vec::new();
    for (index, check) in asked.checks.iter().enumerate() {
        failures.extend(failure(parts, index, check, time)?);
    }
    if !failures.is_empty() {
        return Ok(Ending::Refused(failures));
    }

    for effect in &asked.effects {
        let index = index_of(effect.place(), parts);
        parts[index].effects.push(effect);
    }
    for part in parts.iter() {
        if !part.has_room()? {
            return Ok(Ending::Full);
        }
    }

    let mut spendings = Vec::new();
    for part in parts.iter() {
        if !part.effects.is_empty() {
            spendings.push(part.apply(time)?);
        }
    }

    let own = &parts[OWN].rows;
    let mut values = Vec::new();
    for read in &asked.reads {
        values.extend(find(own, read, time)?);
    }
    Ok(Ending::Committed {
        stamp: own.stamp()?,
        values,
        spent: spendings,
    })
}

fn index_of(place: Place, parts: &[Part]) -> usize {
    match place {
        Place::Own => OWN,
        Place::Caller => parts.len() - 1,
    }
}

/// `None` if the check holds.
fn failure(parts: &[Part], index: usize, check: &Check, time: Time) -> Result<Option<Failure>> {
    let own = &parts[OWN].rows;
    let holds = match check {
        Check::Marked {
            any_of,
            within_ms,
            resets,
        } => {
            let last_reset = uses::last_of(own, resets)?;
            marks::any_counts(own, any_of, time.oldest(*within_ms), last_reset)?
        }
        Check::Holds { key } => parcels::by_key(own, key, time)?.is_some(),
        Check::Fits(fits) => {
            let part = &parts[index_of(fits.place, parts)];
            return tallies::failure(&part.rows, index, fits);
        }
    };
    if holds {
        return Ok(None);
    }
    Ok(Some(Failure::new(index)))
}

impl<'a> Part<'a> {
    fn touch(db: &'a Connection, scope: Scope, time: Time) -> Result<Self> {
        Ok(Self {
            rows: life::touch(db, &scope, time)?,
            scope,
            effects: Vec::new(),
        })
    }

    fn has_room(&self) -> Result<bool> {
        let mut needed = 0;
        for effect in &self.effects {
            let needs_a_place = match effect {
                Effect::Add(_, entry) => tallies::needs_a_place(&self.rows, entry)?,
                Effect::Note { key, .. } => notes::get(&self.rows, key)?.is_none(),
                _ => false,
            };
            if needs_a_place {
                needed += 1;
            }
        }
        let held = self.rows.sizes()?.restrictions;
        Ok(needed == 0 || held + needed <= self.scope.max_restrictions())
    }

    fn apply(&self, time: Time) -> Result<Spending> {
        self.rows.raise_revision()?;
        let stamp = self.rows.stamp()?;
        let mut spent = Vec::new();
        for effect in &self.effects {
            spent.extend(apply(&self.rows, effect, stamp, time)?);
        }
        life::trim(&self.rows, &self.scope, time)?;
        Ok(Spending {
            scope: self.rows.id,
            stamp,
            spent,
        })
    }
}

/// Gives what the effect spent, if anything.
fn apply(rows: &Rows, effect: &Effect, stamp: Stamp, time: Time) -> Result<Option<Spent>> {
    match effect {
        Effect::Mark { mark, since } => {
            let is_current = match since {
                Some(since) => marks::is_unused_since(rows, mark, *since)?,
                None => true,
            };
            if is_current {
                marks::set(rows, mark)?;
            }
            Ok(None)
        }
        Effect::UseUp { key } => {
            uses::record(rows, key, stamp.revision)?;
            let marks = marks::remove_all_with(rows, key)?;
            Ok(Some(Spent::Marks {
                key: key.clone(),
                marks,
            }))
        }
        Effect::Withdraw { keys } => {
            marks::withdraw(rows, keys)?;
            Ok(None)
        }
        Effect::Narrow { key, aliases } => {
            marks::narrow(rows, key, aliases)?;
            Ok(None)
        }
        Effect::Reset { key } => {
            let earlier = uses::last_of(rows, [key])?;
            uses::record(rows, key, stamp.revision)?;
            Ok(Some(Spent::Reset {
                key: key.clone(),
                earlier,
            }))
        }
        Effect::Add(_, entry) => {
            tallies::add(rows, entry)?;
            Ok(Some(Spent::Entry(entry.clone())))
        }
        Effect::Subtract(_, entry) => {
            tallies::subtract(rows, entry)?;
            Ok(None)
        }
        Effect::Put(parcel) => {
            parcels::put(rows, parcel, time)?;
            Ok(None)
        }
        Effect::Take { key } => {
            uses::record(rows, key, stamp.revision)?;
            Ok(parcels::remove(rows, key)?.map(Spent::Parcel))
        }
        Effect::Note { key, value } => {
            notes::set(rows, key, value)?;
            Ok(None)
        }
    }
}

fn find(rows: &Rows, read: &Read, time: Time) -> Result<Vec<String>> {
    let values = match read {
        Read::Parcel { key } => Vec::from_iter(parcels::by_key(rows, key, time)?),
        Read::Tagged { tag } => Vec::from_iter(parcels::by_tag(rows, tag, time)?),
        Read::Parcels => {
            let live = parcels::live(rows, time)?;
            live.into_iter().map(|parcel| parcel.value).collect()
        }
        Read::Note { key } => Vec::from_iter(notes::get(rows, key)?),
    };
    Ok(values)
}
