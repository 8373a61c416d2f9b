//! Locks and futures, for any executor.

use std::pin::{Pin, pin};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use futures_timer::Delay;
use futures_util::future::{Either, select};

pub(crate) type BoxFuture<'a, T> = Pin<Box<dyn Future<Output = T> + Send + 'a>>;

/// A panic is an outcome here, so it must not poison the calls that follow.
pub(crate) fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// `None` if `work` takes longer than `patience`.
pub(crate) async fn within<T>(patience: Duration, work: impl Future<Output = T>) -> Option<T> {
    /// A timer that overflows the clock would panic.
    const FOREVER: Duration = Duration::from_secs(100 * 365 * 24 * 3600);

    // It is async, so that no timer starts for work that is ready.
    let timer = pin!(async { Delay::new(patience.min(FOREVER)).await });
    match select(pin!(work), timer).await {
        Either::Left((value, _)) => Some(value),
        Either::Right(_) => None,
    }
}
