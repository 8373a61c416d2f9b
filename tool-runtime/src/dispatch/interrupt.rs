//! Stops a rule or a body when its time is up, or when the call is cancelled.

use std::pin::pin;
use std::time::{Duration, Instant};

use futures_util::future::{Either, select};

use crate::error::ToolError;
use crate::messages::{Interruption, Repeat, Setback};
use crate::util::sync::within;

/// Drops `work` when it is interrupted. A result that is ready wins.
pub(super) async fn interruptible<T>(
    work: impl Future<Output = T>,
    time_limit_ms: Option<u64>,
    cancelled: impl Future<Output = ()>,
) -> Result<T, Interruption> {
    let started = time_limit_ms.map(|_| Instant::now());
    // This is not polled unless `work` has to wait, so most bodies never start a timer.
    let interruption = pin!(async {
        let (Some(after_ms), Some(started)) = (time_limit_ms, started) else {
            cancelled.await;
            return Interruption::Cancellation;
        };
        let left = Duration::from_millis(after_ms).saturating_sub(started.elapsed());
        // Boxed, so that the future of a call without a time limit stays small.
        match Box::pin(within(left, cancelled)).await {
            Some(()) => Interruption::Cancellation,
            None => Interruption::Timeout { after_ms },
        }
    });
    match select(pin!(work), interruption).await {
        Either::Left((value, _)) => Ok(value),
        Either::Right((by, _)) => Err(by),
    }
}

pub(super) fn interrupted(by: Interruption, repeat: Repeat) -> ToolError {
    let code = match by {
        Interruption::Timeout { .. } => "timeout",
        Interruption::Cancellation => "cancelled",
    };
    ToolError::setback(code, Setback::Interrupted { by, repeat })
        .retryable_if(repeat != Repeat::Unsafe)
}

pub(super) fn cancelled_in_time() -> ToolError {
    interrupted(Interruption::Cancellation, Repeat::NeverRan)
}
