//! The work that the benchmarks measure.
#![cfg(feature = "peers")]

mod paths;
mod payloads;
mod scaling;

use std::time::{Duration, Instant};

pub use crate::paths::paths;
pub use crate::scaling::scaling;

/// One thing to measure. It says whether it got the verdict that it should.
pub type Work = Box<dyn Fn() -> bool>;

/// Things to compare. The first is the baseline.
pub struct Group {
    pub name: String,
    pub members: Vec<(&'static str, Work)>,
}

impl Group {
    /// Seconds for one run of each member: the least of four seconds of interleaved rounds. Noise can only raise it.
    pub fn time(&self) -> Vec<f64> {
        let run = |work: &Work, times: u32| {
            let start = Instant::now();
            (0..times).for_each(|_| {
                assert!(
                    std::hint::black_box(work()),
                    "{}: a wrong verdict",
                    self.name
                )
            });
            start.elapsed()
        };
        let times: Vec<u32> = self
            .members
            .iter()
            .map(|(_, work)| {
                (0..)
                    .map(|power| 1 << power)
                    .find(|&times| run(work, times) > Duration::from_millis(2))
                    .unwrap()
            })
            .collect();
        let mut least = vec![f64::MAX; times.len()];
        let start = Instant::now();
        while start.elapsed() < Duration::from_secs(4) {
            for (((_, work), &times), least) in self.members.iter().zip(&times).zip(&mut least) {
                *least = least.min(run(work, times).as_secs_f64() / f64::from(times));
            }
        }
        least
    }
}
