//! Time, which the crate keeps as whole milliseconds.

use std::time::Duration;

pub(crate) fn millis(duration: Duration) -> u64 {
    duration.as_millis().try_into().unwrap_or(u64::MAX)
}
