//! Sums up a run, and compares two.

use std::collections::HashMap;
use std::fmt::{self, Display};
use std::io::Read;

use super::{Trial, Verdict, read_trials};
use crate::tooling::FileError;

/// The normal distribution's quantile for 95%.
const Z: f64 = 1.959_964;

const LABELS: [(Verdict, &str); 7] = [
    (Verdict::Correct, "correct"),
    (Verdict::WrongTool, "wrong tool"),
    (Verdict::InvalidArguments, "invalid arguments"),
    (Verdict::WrongValues, "wrong values"),
    (Verdict::NeedlessCall, "needless call"),
    (Verdict::MissingCall, "missing call"),
    (Verdict::Incomplete, "incomplete reply"),
];

impl Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(
            LABELS
                .iter()
                .find(|(verdict, _)| verdict == self)
                .map_or("", |(_, label)| label),
        )
    }
}

/// A share, or a difference of shares, with its 95% confidence interval.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Interval {
    /// What was seen.
    pub estimate: f64,
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

impl Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [estimate, low, high] =
            [self.estimate, self.low, self.high].map(|share| (100.0 * share).round() as i32);
        f.pad(&format!("{estimate}% ({low} to {high})"))
    }
}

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
        read_trials(reader).map(|trials| Self { trials })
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
        let (hits, total) = (self.count(verdict) as f64, self.trials.len().max(1) as f64);
        let centre = (hits + Z * Z / 2.0) / (total + Z * Z);
        let margin = Z * (hits * (total - hits) / total + Z * Z / 4.0).sqrt() / (total + Z * Z);
        Interval {
            estimate: hits / total,
            low: (centre - margin).max(0.0),
            high: (centre + margin).min(1.0),
        }
    }

    /// This run beside a later one, on the cases that both have.
    pub fn compare(&self, later: &Self) -> Comparison {
        let by_id: HashMap<&str, &Trial> = later
            .trials
            .iter()
            .map(|trial| (trial.id.as_str(), trial))
            .collect();
        let (before, after) = self
            .trials
            .iter()
            .filter_map(|trial| Some((trial.clone(), (*by_id.get(trial.id.as_str())?).clone())))
            .unzip();
        Comparison {
            before: Self { trials: before },
            after: Self { trials: after },
        }
    }

    fn recoveries(&self) -> String {
        let tries: Vec<bool> = self
            .trials
            .iter()
            .filter_map(|trial| trial.recovered)
            .collect();
        format!(
            "{} of {}",
            tries.iter().filter(|&&recovered| recovered).count(),
            tries.len()
        )
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} cases, with 95% intervals", self.trials.len())?;
        for (verdict, _) in LABELS {
            writeln!(
                f,
                "{verdict:<19}{:>4}  {}",
                self.count(verdict),
                self.share(verdict)
            )?;
        }
        writeln!(f, "recovered after an error: {}", self.recoveries())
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
        let pairs = || {
            self.before
                .trials
                .iter()
                .zip(&self.after.trials)
                .map(|(before, after)| (before.verdict == verdict, after.verdict == verdict))
        };
        let [gained, lost] = [(false, true), (true, false)]
            .map(|kind| pairs().filter(|&pair| pair == kind).count() as f64);
        let total = pairs().count() as f64;
        let (difference, padded) = (gained - lost, total + 2.0);
        let margin = Z * (gained + lost + 1.0 - difference * difference / padded).sqrt() / padded;
        Interval {
            estimate: difference / total.max(1.0),
            low: (difference / padded - margin).max(-1.0),
            high: (difference / padded + margin).min(1.0),
        }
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
        for (verdict, _) in LABELS {
            let [before, after] = [&self.before, &self.after]
                .map(|run| format!("{:<3}{}", run.count(verdict), run.share(verdict)));
            writeln!(
                f,
                "{verdict:<19}{before:<22}{after:<22}{}",
                self.change(verdict)
            )?;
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
