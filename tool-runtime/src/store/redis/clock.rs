//! Follows the server's clock, without asking the server for the time before each operation.

use std::sync::Mutex;
use std::time::{Duration, Instant, SystemTime};

use crate::util::sync::lock;
use crate::util::time::millis;

/// How long the server's last answer is carried forward.
const SHELF_LIFE: Duration = Duration::from_secs(10);
/// This machine's two clocks disagree by more after it was suspended, or its time was set.
const MAX_DRIFT: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(super) struct ServerClock(Mutex<Option<Reading>>);

#[derive(Clone, Copy)]
struct Reading {
    server_ms: u64,
    taken: Instant,
    taken_by_the_wall: SystemTime,
}

impl ServerClock {
    /// The server's time, or `None` if the server must be asked again.
    pub(super) fn estimate(&self) -> Option<u64> {
        let reading = (*lock(&self.0))?;
        let age = reading.taken.elapsed();
        let age_by_the_wall = reading.taken_by_the_wall.elapsed().ok()?;
        let is_fresh = age < SHELF_LIFE && age.abs_diff(age_by_the_wall) < MAX_DRIFT;
        is_fresh.then(|| reading.server_ms.saturating_add(millis(age)))
    }

    pub(super) fn set(&self, server_ms: u64) {
        *lock(&self.0) = Some(Reading {
            server_ms,
            taken: Instant::now(),
            taken_by_the_wall: SystemTime::now(),
        });
    }
}
