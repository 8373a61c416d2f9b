//! Shows how far an eval has come, and how long the rest will take.

use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use super::terminal::{DIM, inline, tell};
use crate::tooling::eval::Trial;

/// A line for each case, and below them a bar if stderr is a terminal.
pub(super) struct ProgressDisplay {
    bar: ProgressBar,
    total: usize,
    /// The cases that the results file already held. They say nothing of the model's pace.
    resumed: usize,
    new: usize,
    started: Instant,
}

impl ProgressDisplay {
    pub(super) fn start(total: usize, resumed: usize) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {msg}");
        let bar = ProgressBar::new(total as u64)
            .with_style(style.expect("a constant template parses"))
            .with_position(resumed as u64)
            .with_message("waiting for the first reply");
        bar.tick();
        Self {
            bar,
            total,
            resumed,
            new: 0,
            started: Instant::now(),
        }
    }

    pub(super) fn add(&mut self, trial: &Trial) {
        self.new += 1;
        let done = self.resumed + self.new;
        let time_left = format!("about {} left", HumanDuration(self.time_left()));
        let mut line = format!("{} {}", inline(&trial.id), trial.verdict);
        if self.bar.is_hidden() && done < self.total {
            line += &format!(" ({time_left})");
        }
        self.bar.set_message(time_left);
        self.bar.inc(1);
        let label = format!("{done}/{}", self.total);
        self.bar.suspend(|| tell(DIM, &label, line));
    }

    /// From the mean of the whole run. The bar's own estimate forgets all but the last few
    /// seconds, which is less than one slow case.
    fn time_left(&self) -> Duration {
        let left = self.total.saturating_sub(self.resumed + self.new);
        let share = left as f64 / self.new as f64;
        self.started.elapsed().mul_f64(share)
    }
}

impl Drop for ProgressDisplay {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
