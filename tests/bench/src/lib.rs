//! The work that the benchmarks measure.
#![cfg(feature = "peers")]

mod paths;
mod payloads;
mod scaling;

use std::hint::black_box;
use std::time::{Duration, Instant};

pub use crate::paths::paths;
pub use crate::scaling::scaling;

/// One thing to measure. It says whether it got the verdict that it should.
pub type Work = Box<dyn Fn() -> bool>;

/// One of the things that a group compares.
pub struct Member {
    pub name: &'static str,
    pub work: Work,
}

impl Member {
    fn new(name: &'static str, work: impl Fn() -> bool + 'static) -> Self {
        Self {
            name,
            work: Box::new(work),
        }
    }
}

/// Things to compare. The first is the baseline.
pub struct Group {
    pub name: String,
    pub members: Vec<Member>,
}

impl Group {
    /// Seconds for one run of each member: the least of four seconds of interleaved rounds, since
    /// noise can only raise a time.
    pub fn time(&self) -> Vec<f64> {
        let runs: Vec<u32> = self
            .members
            .iter()
            .map(|member| self.runs_per_round(member))
            .collect();
        let mut least = vec![f64::MAX; self.members.len()];
        let start = Instant::now();
        while start.elapsed() < Duration::from_secs(4) {
            for (index, member) in self.members.iter().enumerate() {
                let seconds = self.round(member, runs[index]).as_secs_f64();
                least[index] = least[index].min(seconds / f64::from(runs[index]));
            }
        }
        least
    }

    /// Enough runs that the cost of reading the clock does not show.
    fn runs_per_round(&self, member: &Member) -> u32 {
        let mut runs = 1;
        while self.round(member, runs) <= Duration::from_millis(2) {
            runs *= 2;
        }
        runs
    }

    fn round(&self, member: &Member, runs: u32) -> Duration {
        let start = Instant::now();
        for _ in 0..runs {
            let is_right = black_box((member.work)());
            assert!(is_right, "{}: a wrong verdict", self.name);
        }
        start.elapsed()
    }
}
