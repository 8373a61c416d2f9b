//! The store in this process.

mod record;
mod table;

pub(super) use self::table::Memory;
