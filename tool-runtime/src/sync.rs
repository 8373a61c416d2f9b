//! Locks and futures, for any executor.

use std::pin::Pin;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub(crate) type BoxFuture<'a, T> = Pin<Box<dyn Future<Output = T> + Send + 'a>>;

/// A panic is an outcome here, so it must not poison the calls that follow.
pub(crate) fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
