//! A signal that stops calls, on any executor.

use std::collections::HashMap;
use std::pin::Pin;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Waker};

use crate::util::sync::lock;

/// Cancels a session's calls from elsewhere, such as when the user presses a stop button.
///
/// Give a clone to [`Session::with_cancellation`](crate::Session::with_cancellation).
///
/// ```
/// use tool_runtime::{Cancellation, catalog, tool};
///
/// /// Tells the time.
/// #[tool(read_only)]
/// fn now() -> &'static str {
///     "12:00"
/// }
///
/// let cancellation = Cancellation::new();
/// let session = catalog![now]?.bind(()).session().with_cancellation(cancellation.clone());
///
/// cancellation.cancel();
/// let outcome = session.call_blocking("now", "{}");
/// assert_eq!(outcome.code(), "cancelled");
/// # Ok::<(), tool_runtime::CatalogError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Cancellation(Arc<Signal>);

#[derive(Debug, Default)]
struct Signal {
    cancelled: AtomicBool,
    next_waiter: AtomicU64,
    waiters: Mutex<HashMap<u64, Waker>>,
}

impl Cancellation {
    /// One that is not cancelled yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Cancels the calls that watch this value or a clone of it, now and from now on.
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Ordering::SeqCst);
        let waiters = std::mem::take(&mut *lock(&self.0.waiters));
        for waker in waiters.into_values() {
            waker.wake();
        }
    }

    /// Whether [`cancel`](Self::cancel) was called.
    pub fn is_cancelled(&self) -> bool {
        self.0.cancelled.load(Ordering::SeqCst)
    }

    /// Ends when [`cancel`](Self::cancel) is called.
    pub(crate) fn cancelled(&self) -> impl Future<Output = ()> {
        Waiter {
            signal: &self.0,
            id: self.0.next_waiter.fetch_add(1, Ordering::Relaxed),
        }
    }
}

/// Ends when `cancellation` is cancelled, and never if there is none.
pub(crate) async fn cancelled(cancellation: Option<&Cancellation>) {
    match cancellation {
        Some(cancellation) => cancellation.cancelled().await,
        None => std::future::pending().await,
    }
}

struct Waiter<'a> {
    signal: &'a Signal,
    id: u64,
}

impl Future for Waiter<'_> {
    type Output = ();

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<()> {
        // The waker goes in first, so that a cancellation between the two steps is not missed.
        lock(&self.signal.waiters).insert(self.id, context.waker().clone());
        if self.signal.cancelled.load(Ordering::SeqCst) {
            Poll::Ready(())
        } else {
            Poll::Pending
        }
    }
}

impl Drop for Waiter<'_> {
    fn drop(&mut self) {
        lock(&self.signal.waiters).remove(&self.id);
    }
}
