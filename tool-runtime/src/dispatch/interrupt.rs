//! Stops a rule or a body when its time is up, or when the call is cancelled.

use std::future::pending;
use std::pin::pin;
use std::time::{Duration, Instant};

use futures_timer::Delay;
use futures_util::future::{Either, select};

use crate::cancellation::Cancellation;
use crate::error::ToolError;
use crate::messages::{Interruption, Refusal, Repeat};

/// Drops `work` when it is interrupted. A result that is ready wins.
pub(super) async fn interruptible<T>(
    work: impl Future<Output = T>,
    time_limit_ms: Option<u64>,
    cancellation: Option<&Cancellation>,
) -> Result<T, Interruption> {
    // Neither is polled unless `work` has to wait, so most bodies never start a timer.
    let cancelled = pin!(cancelled(cancellation));
    let timed_out = pin!(timed_out(time_limit_ms.and_then(Deadline::from_now)));
    match select(pin!(work), select(cancelled, timed_out)).await {
        Either::Left((value, _)) => Ok(value),
        Either::Right((first, _)) => Err(first.factor_first().0),
    }
}

struct Deadline {
    after_ms: u64,
    at: Instant,
}

impl Deadline {
    /// `None` if it is beyond what the clock can hold.
    fn from_now(after_ms: u64) -> Option<Self> {
        let at = Instant::now().checked_add(Duration::from_millis(after_ms))?;
        Some(Self { after_ms, at })
    }
}

async fn cancelled(cancellation: Option<&Cancellation>) -> Interruption {
    let Some(cancellation) = cancellation else {
        return pending().await;
    };
    cancellation.cancelled().await;
    Interruption::Cancellation
}

async fn timed_out(deadline: Option<Deadline>) -> Interruption {
    let Some(Deadline { after_ms, at }) = deadline else {
        return pending().await;
    };
    Delay::new(at.saturating_duration_since(Instant::now())).await;
    Interruption::Timeout { after_ms }
}

pub(super) fn interrupted(by: Interruption, repeat: Repeat) -> ToolError {
    let code = match by {
        Interruption::Timeout { .. } => "timeout",
        Interruption::Cancellation => "cancelled",
    };
    ToolError::refusal(code, Refusal::Interrupted { by, repeat })
        .retryable_if(repeat != Repeat::Unsafe)
}
