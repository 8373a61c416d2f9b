//! What a kind of store must implement.

use std::sync::Arc;

use super::contents::Contents;
use super::error::StoreError;
use super::scope::{Scope, Time};
use super::transaction::{Stamp, Transaction, Verdict};
use crate::sync::BoxFuture;

pub(super) type StoreFuture<'a, T> = BoxFuture<'a, Result<T, StoreError>>;

pub(super) trait Backend: Send + Sync {
    /// It is the same for two stores if one may be the other after a loss of data.
    fn name(&self) -> &str;

    fn open(self: Arc<Self>, scope: &Scope, time: Time) -> Result<Box<dyn Ledger>, StoreError>;
}

/// One scope's part of a store. Each operation is atomic.
pub(crate) trait Ledger: Send + Sync {
    /// If this fails or is dropped, whatever the transaction spent is given back.
    fn transact<'a>(&'a self, transaction: &'a Transaction, time: Time)
    -> StoreFuture<'a, Verdict>;

    fn read(&self, time: Time) -> StoreFuture<'_, Contents>;

    /// Replaces the contents, unless they have changed since `seen`. It says whether it did.
    fn replace<'a>(&'a self, seen: Stamp, new: &'a Contents, time: Time) -> StoreFuture<'a, bool>;

    /// Makes the contents outlive the session, for a saved copy to be compared with.
    fn share(&self, _time: Time) -> Result<(), StoreError> {
        Ok(())
    }
}
