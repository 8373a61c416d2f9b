//! Bounds how many calls run at once, and how fast each caller makes them.

use std::num::NonZeroU32;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use governor::clock::Clock;
use governor::{DefaultDirectRateLimiter, DefaultKeyedRateLimiter, Quota};

use super::places::{Places, TakenPlace};
use crate::error::ToolError;
use crate::messages::Setback;
use crate::util::time::millis;

/// A caller may make `calls` at once, and gets them back evenly over `period`.
#[derive(Clone, Copy)]
pub(super) struct Rate {
    pub calls: u32,
    pub period: Duration,
}

const CALLERS_RATE: Rate = Rate {
    calls: 60_000,
    period: Duration::from_secs(60),
};
/// Strangers cannot be told apart, so this is a rate for the whole server.
const STRANGERS_RATE: Rate = Rate {
    calls: 600_000,
    period: Duration::from_secs(60),
};
/// governor counts nanoseconds in 64 bits.
const LONGEST_PERIOD: Duration = Duration::from_secs(50 * 365 * 24 * 3600);

impl Rate {
    fn quota(self) -> Quota {
        let calls = NonZeroU32::new(self.calls).unwrap_or(NonZeroU32::MIN);
        Quota::with_period(self.period.min(LONGEST_PERIOD) / calls.get())
            .unwrap_or(Quota::per_second(NonZeroU32::MAX))
            .allow_burst(calls)
    }
}

pub(super) struct Throttle {
    rates: DefaultKeyedRateLimiter<String>,
    strangers_rate: DefaultDirectRateLimiter,
    /// When `rates` knows this many callers, those who are idle are forgotten.
    sweep_at: AtomicUsize,
    in_flight: Places,
}

impl Throttle {
    pub(super) fn new(rate: Option<Rate>, max_in_flight: usize) -> Self {
        Self {
            rates: DefaultKeyedRateLimiter::keyed(rate.unwrap_or(CALLERS_RATE).quota()),
            strangers_rate: DefaultDirectRateLimiter::direct(
                rate.unwrap_or(STRANGERS_RATE).quota(),
            ),
            sweep_at: AtomicUsize::new(1024),
            in_flight: Places::new(max_in_flight),
        }
    }

    /// `caller` is `None` for a stranger.
    pub(super) fn enter<'a>(
        &'a self,
        caller: Option<&'a str>,
    ) -> Result<TakenPlace<'a>, ToolError> {
        self.check_rate(caller)?;
        self.in_flight.take(caller).ok_or_else(overloaded)
    }

    fn check_rate(&self, caller: Option<&str>) -> Result<(), ToolError> {
        let checked = match caller {
            Some(caller) => {
                self.forget_idle_callers();
                self.rates.check_key(&caller.to_owned())
            }
            None => self.strangers_rate.check(),
        };
        checked.map_err(|not_until| {
            let wait_ms = millis(not_until.wait_time_from(self.rates.clock().now())) + 1;
            ToolError::setback("rate_limited", Setback::RateLimited { wait_ms }).retryable()
        })
    }

    fn forget_idle_callers(&self) {
        if self.rates.len() >= self.sweep_at.load(Ordering::Relaxed) {
            self.rates.retain_recent();
            self.sweep_at
                .store(1024 + 2 * self.rates.len(), Ordering::Relaxed);
        }
    }
}

pub(super) fn overloaded() -> ToolError {
    ToolError::setback("overloaded", Setback::Overloaded).retryable()
}

/// No client in a test is fast enough to reach the default through a server.
#[cfg(test)]
mod tests {
    use crate::mcp::throttle::Throttle;

    #[test]
    fn strangers_are_limited_by_default_but_only_after_600_000_calls() {
        let throttle = Throttle::new(None, 1);
        for _ in 0..600_000 {
            assert!(throttle.enter(None).is_ok());
        }
        let refusal = (0..5_000_000).find_map(|_| throttle.enter(None).err());
        assert_eq!(refusal.unwrap().code(), "rate_limited");
    }
}
