//! The store on Redis or Valkey. `script.lua` holds the operations and describes the keys.

mod doubts;
mod encoding;
mod ledger;
mod link;

pub(super) use self::ledger::Redis;
