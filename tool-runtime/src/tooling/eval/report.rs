//! Sums up a run, and compares two.

use std::collections::HashMap;
use std::fmt::{self, Display};
use std::io::Read;

use super::interval::Interval;
use super::results::{Trial, read_trials};
use super::verdict::Verdict;
use crate::provider::Usage;
use crate::tooling::error::FileError;

/// The trials of one run. It displays as a table.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// One for each case.
    pub trials: Vec<Trial>,
}

impl Report {
    /// Reads a results file.
    ///
    /// # Errors
    /// If a line is not a result.
    pub fn read(reader: impl Read) -> Result<Self, FileError> {
        let trials = read_trials(reader)?;
        Ok(Self { trials })
    }

    /// How many cases got this verdict.
    pub fn count(&self, verdict: Verdict) -> usize {
        self.trials
            .iter()
            .filter(|trial| trial.verdict == verdict)
            .count()
    }

    /// The share of cases that got this verdict, with Wilson's interval.
    pub fn share(&self, verdict: Verdict) -> Interval {
        Interval::of_share(self.count(verdict), self.trials.len())
    }

    /// The tokens of all its replies.
    pub fn usage(&self) -> Usage {
        let mut sum = Usage::default();
        for trial in &self.trials {
            sum += trial.usage;
        }
        sum
    }

    /// This run beside a later one, on the cases that both have.
    pub fn compare(&self, later: &Self) -> Comparison {
        let by_id: HashMap<&str, &Trial> = later
            .trials
            .iter()
            .map(|trial| (trial.id.as_str(), trial))
            .collect();
        let mut before = Vec::new();
        let mut after = Vec::new();
        for trial in &self.trials {
            if let Some(&later_trial) = by_id.get(trial.id.as_str()) {
                before.push(trial.clone());
                after.push(later_trial.clone());
            }
        }
        Comparison {
            before: Self { trials: before },
            after: Self { trials: after },
        }
    }

    /// How many of the second tries were correct, as in "2 of 3".
    pub(crate) fn recoveries(&self) -> String {
        let tries = self
            .trials
            .iter()
            .filter(|trial| trial.recovered.is_some())
            .count();
        let recovered = self
            .trials
            .iter()
            .filter(|trial| trial.recovered == Some(true))
            .count();
        format!("{recovered} of {tries}")
    }

    /// This run's cell in a row of a comparison's table.
    fn cell(&self, verdict: Verdict) -> String {
        format!("{:<3}{}", self.count(verdict), self.share(verdict))
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} cases, with 95% intervals", self.trials.len())?;
        for verdict in Verdict::ALL {
            writeln!(
                f,
                "{verdict:<19}{:>4}  {}",
                self.count(verdict),
                self.share(verdict)
            )?;
        }
        writeln!(f, "recovered after an error: {}", self.recoveries())?;
        if !self.usage().is_zero() {
            writeln!(f, "tokens: {}", self.usage())?;
        }
        Ok(())
    }
}

/// Two runs on the same cases. It displays as a table.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// The earlier run.
    pub before: Report,
    /// The later run, in the same order.
    pub after: Report,
}

impl Comparison {
    /// The change in this verdict's share, with Agresti and Min's interval for paired cases.
    pub fn change(&self, verdict: Verdict) -> Interval {
        let mut gained = 0;
        let mut lost = 0;
        let mut total = 0;
        for (before, after) in self.before.trials.iter().zip(&self.after.trials) {
            total += 1;
            if before.verdict != verdict && after.verdict == verdict {
                gained += 1;
            }
            if before.verdict == verdict && after.verdict != verdict {
                lost += 1;
            }
        }
        Interval::of_change(gained, lost, total)
    }
}

impl Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "{} cases in both runs, with 95% intervals",
            self.before.trials.len()
        )?;
        writeln!(f, "{:<19}{:<22}{:<22}change", "", "before", "after")?;
        for verdict in Verdict::ALL {
            let before = self.before.cell(verdict);
            let after = self.after.cell(verdict);
            let change = self.change(verdict);
            writeln!(f, "{verdict:<19}{before:<22}{after:<22}{change}")?;
        }
        writeln!(
            f,
            "{:<19}{:<22}{}",
            "recovered",
            self.before.recoveries(),
            self.after.recoveries()
        )
    }
}
