//! The store in this process.

mod ledger;
mod queue;
mod record;
mod table;

pub(super) use self::ledger::Memory;
