//! Bounds how many calls run at once, and how fast each caller makes them.

use std::collections::HashMap;
use std::num::NonZeroU32;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota};

use crate::error::ToolError;
use crate::messages::Refusal;
use crate::sync::lock;
use crate::time::millis;

/// A caller may make `calls` at once, and gets them back evenly over `period`.
#[derive(Clone, Copy)]
pub(super) struct Rate {
    pub calls: u32,
    pub period: Duration,
}

const DEFAULT_RATE: Rate = Rate {
    calls: 60_000,
    period: Duration::from_secs(60),
};
/// governor counts nanoseconds in 64 bits.
const LONGEST_PERIOD: Duration = Duration::from_secs(50 * 365 * 24 * 3600);

pub(super) struct Throttle {
    rates: DefaultKeyedRateLimiter<String>,
    /// Strangers cannot be told apart, so a default rate would be one for the whole server.
    limits_strangers: bool,
    /// When `rates` knows this many callers, those who are idle are forgotten.
    sweep_at: AtomicUsize,
    max_in_flight: usize,
    in_flight: Mutex<InFlight>,
}

#[derive(Default)]
struct InFlight {
    total: usize,
    by_caller: HashMap<String, usize>,
}

/// One call that is in flight.
pub(super) struct Slot<'a> {
    throttle: &'a Throttle,
    caller: Option<&'a str>,
}

impl Throttle {
    pub(super) fn new(rate: Option<Rate>, max_in_flight: usize) -> Self {
        let Rate { calls, period } = rate.unwrap_or(DEFAULT_RATE);
        let calls = NonZeroU32::new(calls).unwrap_or(NonZeroU32::MIN);
        let quota = Quota::with_period(period.min(LONGEST_PERIOD) / calls.get())
            .unwrap_or(Quota::per_second(NonZeroU32::MAX))
            .allow_burst(calls);
        Self {
            rates: DefaultKeyedRateLimiter::keyed(quota),
            limits_strangers: rate.is_some(),
            sweep_at: AtomicUsize::new(1024),
            max_in_flight,
            in_flight: Mutex::default(),
        }
    }

    /// `caller` is `None` for a stranger.
    pub(super) fn enter<'a>(&'a self, caller: Option<&'a str>) -> Result<Slot<'a>, ToolError> {
        if caller.is_some() || self.limits_strangers {
            self.check_rate(caller.unwrap_or_default())?;
        }
        let overloaded = || ToolError::refusal("overloaded", Refusal::Overloaded).retryable();
        let mut in_flight = lock(&self.in_flight);
        if in_flight.total >= self.max_in_flight {
            return Err(overloaded());
        }
        if let Some(caller) = caller {
            let own = in_flight.by_caller.entry(caller.to_owned()).or_default();
            if *own >= share_of(self.max_in_flight) {
                return Err(overloaded());
            }
            *own += 1;
        }
        in_flight.total += 1;
        Ok(Slot {
            throttle: self,
            caller,
        })
    }

    fn check_rate(&self, caller: &str) -> Result<(), ToolError> {
        if self.rates.len() >= self.sweep_at.load(Ordering::Relaxed) {
            self.rates.retain_recent();
            self.sweep_at
                .store(1024 + 2 * self.rates.len(), Ordering::Relaxed);
        }
        self.rates
            .check_key(&caller.to_owned())
            .map_err(|not_until| {
                let wait_ms = millis(not_until.wait_time_from(self.rates.clock().now())) + 1;
                ToolError::refusal("rate_limited", Refusal::RateLimited { wait_ms }).retryable()
            })
    }
}

/// The most of `all` that one caller may hold, so that some are left for the others.
pub(super) fn share_of(all: usize) -> usize {
    (all - all.div_ceil(4)).max(1)
}

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        let mut in_flight = lock(&self.throttle.in_flight);
        in_flight.total -= 1;
        if let Some(caller) = self.caller
            && let Some(own) = in_flight.by_caller.get_mut(caller)
        {
            *own -= 1;
            if *own == 0 {
                in_flight.by_caller.remove(caller);
            }
        }
    }
}
