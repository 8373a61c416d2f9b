//! What a kind of store must implement.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::error::StoreError;
use super::scope::{Scope, Time};
use super::transaction::{Parcel, Transaction, Verdict};
use crate::sync::BoxFuture;

pub(super) type StoreFuture<'a, T> = BoxFuture<'a, Result<T, StoreError>>;

pub(super) trait Backend: Send + Sync {
    fn open(self: Arc<Self>, scope: &Scope, time: Time) -> Result<Box<dyn Ledger>, StoreError>;
}

/// One scope's part of a store. Each operation is atomic.
pub(crate) trait Ledger: Send + Sync {
    fn transact<'a>(&'a self, transaction: &'a Transaction, time: Time)
    -> StoreFuture<'a, Verdict>;

    fn read(&self, time: Time) -> StoreFuture<'_, Contents>;

    /// Replaces the contents, if `contents` is a later revision of them.
    fn load<'a>(&'a self, contents: &'a Contents, time: Time) -> StoreFuture<'a, ()>;

    /// Makes the contents outlive the session, for a later `load` to be compared with.
    fn share(&self, _time: Time) -> Result<(), StoreError> {
        Ok(())
    }
}

/// All that one scope holds.
#[derive(Default)]
pub(crate) struct Contents {
    /// Grows with every change, so that an old copy never replaces a newer state.
    pub revision: u64,
    /// Oldest first.
    pub marks: Vec<Mark>,
    pub tallies: BTreeMap<String, u64>,
    /// Oldest first.
    pub parcels: Vec<Parcel>,
}

pub(crate) struct Mark {
    pub key: String,
    pub at: u64,
}
