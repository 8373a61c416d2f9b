//! The three combinators that a call needs. None of them spawns or depends on an executor.

use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::{Pin, pin};
use std::task::Poll;
use std::time::{Duration, Instant};

use futures_timer::Delay;

use crate::context::Cancellation;
use crate::error::ToolError;

pub(super) async fn catch_panic<T>(
    mut future: Pin<&mut impl Future<Output = Result<T, ToolError>>>,
) -> Result<T, ToolError> {
    poll_fn(|cx| {
        catch_unwind(AssertUnwindSafe(|| future.as_mut().poll(cx))).unwrap_or_else(|panic| {
            let text = panic
                .downcast_ref::<String>()
                .map(String::as_str)
                .or(panic.downcast_ref::<&str>().copied());
            Poll::Ready(Err(ToolError::internal(format_args!(
                "panic: {}",
                text.unwrap_or("no message")
            ))))
        })
    })
    .await
}

pub(super) enum Interrupted {
    After(u64),
    Cancelled,
}

/// Drops `future` when the time is up or the call is cancelled. A result that is ready wins.
pub(super) async fn interruptible<T>(
    future: impl Future<Output = T>,
    timeout_ms: Option<u64>,
    cancellation: Option<&Cancellation>,
) -> Result<T, Interrupted> {
    let mut future = pin!(future);
    let deadline = timeout_ms.and_then(|limit| {
        Some((
            limit,
            Instant::now().checked_add(Duration::from_millis(limit))?,
        ))
    });
    // Most bodies never wait, and they should not pay for a timer.
    let (mut delay, mut waiter) = (None, None);
    poll_fn(|cx| {
        if let Poll::Ready(value) = future.as_mut().poll(cx) {
            return Poll::Ready(Ok(value));
        }
        if cancellation.is_some_and(|signal| {
            waiter
                .get_or_insert_with(|| signal.waiter())
                .poll(cx.waker())
                .is_ready()
        }) {
            return Poll::Ready(Err(Interrupted::Cancelled));
        }
        let Some((limit, deadline)) = deadline else {
            return Poll::Pending;
        };
        let delay = delay
            .get_or_insert_with(|| Delay::new(deadline.saturating_duration_since(Instant::now())));
        Pin::new(delay)
            .poll(cx)
            .map(|()| Err(Interrupted::After(limit)))
    })
    .await
}

/// Each wake polls every unfinished future, so this is for a few at a time.
pub(super) async fn join_all<F: Future>(futures: impl IntoIterator<Item = F>) -> Vec<F::Output> {
    let mut running: Vec<_> = futures
        .into_iter()
        .map(|future| (Box::pin(future), None))
        .collect();
    poll_fn(|cx| {
        for (future, output) in running.iter_mut().filter(|(_, output)| output.is_none()) {
            if let Poll::Ready(value) = future.as_mut().poll(cx) {
                *output = Some(value);
            }
        }
        if running.iter().all(|(_, output)| output.is_some()) {
            Poll::Ready(())
        } else {
            Poll::Pending
        }
    })
    .await;
    running
        .into_iter()
        .filter_map(|(_, output)| output)
        .collect()
}
