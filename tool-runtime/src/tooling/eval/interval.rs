//! Works out confidence intervals, so that chance in a small run is not read as a difference.

use std::fmt::{self, Display};

/// The normal distribution's quantile for 95%.
const Z: f64 = 1.959_964;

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

impl Interval {
    /// Wilson's interval for `hits` of `total`, which stays sound near 0% and 100%.
    pub(super) fn of_share(hits: usize, total: usize) -> Self {
        let hits = hits as f64;
        let total = total.max(1) as f64;
        let centre = (hits + Z * Z / 2.0) / (total + Z * Z);
        let margin = Z * (hits * (total - hits) / total + Z * Z / 4.0).sqrt() / (total + Z * Z);
        Self {
            estimate: hits / total,
            low: (centre - margin).max(0.0),
            high: (centre + margin).min(1.0),
        }
    }

    /// Agresti and Min's interval for the change in a share, over `total` paired cases.
    pub(super) fn of_change(gained: usize, lost: usize, total: usize) -> Self {
        let gained = gained as f64;
        let lost = lost as f64;
        let total = total as f64;
        let difference = gained - lost;
        // The method adds half a case to each of the four kinds of pair.
        let padded = total + 2.0;
        let margin = Z * (gained + lost + 1.0 - difference * difference / padded).sqrt() / padded;
        Self {
            estimate: difference / total.max(1.0),
            low: (difference / padded - margin).max(-1.0),
            high: (difference / padded + margin).min(1.0),
        }
    }
}

impl Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let estimate = percent(self.estimate);
        let low = percent(self.low);
        let high = percent(self.high);
        f.pad(&format!("{estimate}% ({low} to {high})"))
    }
}

fn percent(share: f64) -> i32 {
    (100.0 * share).round() as i32
}
