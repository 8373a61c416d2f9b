//! What a kind of store must implement.

use std::pin::Pin;

use super::contents::Contents;
use super::error::StoreError;
use super::items::Stamp;
use super::scope::{Scope, Time};
use super::transaction::Transaction;
use super::verdict::Verdict;

/// What an operation of a [`Ledger`] gives. Make one with `Box::pin(async move { .. })`.
pub type StoreFuture<'a, T> = Pin<Box<dyn Future<Output = Result<T, StoreError>> + Send + 'a>>;

/// A kind of store, which [`Store::new`](super::Store::new) takes.
///
/// Backends on the same database are replicas. Each must see at once what another has committed.
///
/// A [`Store`](super::Store) is itself a backend, so yours can wrap one of the library's, such as to
/// time its operations.
pub trait Backend: Send + Sync {
    /// Names the store in saved sessions. A constant, such as `"postgres"`, is the safe choice.
    ///
    /// A session that was saved under this name brings back no mark or parcel when it is restored
    /// here, since the store may have spent them. The name must therefore be the same on every
    /// replica, after a restart, and after a loss of data.
    fn name(&self) -> &str;

    /// Gives the ledger of one scope. A session asks once, when it first needs the store.
    ///
    /// This is called from async code, so leave I/O to the ledger's operations. Many ledgers may be
    /// open on one scope at once.
    ///
    /// # Errors
    /// [`Full`](super::StoreErrorKind::Full), if the store has no room for the scope.
    fn open(&self, scope: &Scope, time: Time) -> Result<Box<dyn Ledger>, StoreError>;

    /// Whether all that it holds stays in this process's memory. Any other store is given a
    /// `sensitive` value only sealed. A store that wraps another passes the call on.
    fn is_in_process(&self) -> bool {
        false
    }
}

/// One scope's part of a store.
///
/// Each operation is atomic: operations that race, on any replicas, must end as if they had run one
/// after another. Each starts by bringing the scope [up to the present](super#a-scopes-life).
///
/// An operation fails with [`Unavailable`](super::StoreErrorKind::Unavailable) if the database
/// does, and the guarded call is then refused. The library does not repeat a failed operation or
/// put a time limit on one, so a store on a network needs a time limit of its own. The refusal
/// is `internal_error`, which is retryable unless the error's kind is `Configuration`.
pub trait Ledger: Send + Sync {
    /// Runs a transaction, over this scope and [its caller's](Scope::of_its_caller) together.
    ///
    /// 1. Judge every [check](super::Check), before any effect. If any does not hold, give
    ///    [`Verdict::Refused`] and change nothing more.
    /// 2. If a scope has no [room](Scope::max_restrictions) for its effects, fail with
    ///    [`Full`](super::StoreErrorKind::Full) and change nothing more.
    /// 3. Add one to the revision of each scope that has an effect.
    /// 4. Apply the [effects](super::Effect) in order.
    /// 5. Forget the marks, uses and parcels that are beyond the scope's [bounds](Scope).
    /// 6. Make the [reads](super::Read) in order, and give [`Verdict::Committed`].
    ///
    /// If the future fails or is dropped, the call does not run, so the transaction must spend
    /// nothing. A store that may have committed it all the same gives it back, as a
    /// [`Revert`](super::Revert) does.
    fn transact<'a>(&'a self, transaction: &'a Transaction, time: Time)
    -> StoreFuture<'a, Verdict>;

    /// Gives all that this scope holds, without its caller's, for a session to be saved or
    /// restored.
    ///
    /// The stamp stays the same until the scope changes or ends, even if the scope is empty.
    fn read(&self, time: Time) -> StoreFuture<'_, Contents>;

    /// Replaces all that this scope holds with `new`, if the scope's stamp is still `seen`. It says
    /// whether it did. The library has already merged the saved session with what it read.
    ///
    /// The scope keeps its life, and takes the revision of `new`. The counters of timed tallies are
    /// rebuilt by adding each timed entry. Marks, uses and parcels beyond the scope's bounds are
    /// forgotten, but every tally and note is taken, even beyond [`Scope::max_restrictions`].
    fn replace<'a>(&'a self, seen: Stamp, new: &'a Contents, time: Time) -> StoreFuture<'a, bool>;

    /// Reads the store's own clock, in milliseconds since 1970, if the store has one.
    ///
    /// The library then passes that time to the other operations, so that replicas whose clocks
    /// disagree still agree on when a window ends. It asks before each operation, so the answer
    /// should seldom need a round trip. A store that wraps another passes the call on.
    fn now(&self) -> Option<StoreFuture<'_, u64>> {
        None
    }

    /// Says that the session is being saved or restored, so its contents must outlive this ledger
    /// and be found by other ledgers with the same [key](Scope::key).
    ///
    /// A store that keeps every scope under its key has nothing to do. A store that wraps another
    /// passes the call on.
    ///
    /// # Errors
    /// [`Full`](super::StoreErrorKind::Full), if the store has no room for the scope.
    fn share(&self, _time: Time) -> Result<(), StoreError> {
        Ok(())
    }
}
