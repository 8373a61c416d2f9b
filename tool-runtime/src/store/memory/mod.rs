//! The store in this process.

mod ledger;
mod marks;
mod queue;
mod record;
mod table;
mod tallies;
mod usage;

pub(super) use self::ledger::Memory;
