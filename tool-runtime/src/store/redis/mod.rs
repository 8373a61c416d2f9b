//! The store on Redis or Valkey. `script.lua` holds the operations and describes the keys.

mod answer;
mod clock;
mod encoding;
mod keys;
mod ledger;
mod link;
mod reverts;

pub(super) use self::ledger::Redis;
