//! Where sessions keep what they remember.
//!
//! A store runs one atomic [`Transaction`] of checks and effects over opaque keys, and knows
//! nothing of guards. Each [`Scope`] has its own keys, of five types:
//!
//! - A **mark** is a key and the time when it was set. It may be found by other keys too.
//! - A **parcel** is a key, a time and a value, which one caller can take.
//! - A **use** says at which revision a key was used up, taken or reset.
//! - A **tally** is a key and the total of its [entries](Entry).
//! - A **note** is a key and a value.
//!
//! Marks and parcels permit things, so a store may forget them, and must when it cannot be sure
//! that they are unused. Tallies and notes restrict things. A store keeps a timed entry until its
//! time, and the rest until their scope has been idle for the retention.

mod backend;
mod contents;
mod error;
mod handle;
mod memory;
#[cfg(feature = "redis")]
mod redis;
mod scope;
mod transaction;

pub(crate) use self::backend::Ledger;
pub(crate) use self::contents::{Contents, Uses};
pub use self::error::{StoreError, StoreErrorKind};
pub use self::handle::Store;
pub(crate) use self::scope::{Scope, Time};
pub(crate) use self::transaction::{
    Check, Commit, Effect, Entry, Failure, Fits, Mark, Parcel, Place, Read, Revert, Stamp,
    Transaction, Verdict,
};
