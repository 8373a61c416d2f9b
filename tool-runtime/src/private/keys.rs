//! Builds the paths and keys of guards from what `#[tool]` saw.

use super::param::{Param, Sample};
use crate::guard::{CallPattern, Limit, Measure, Mine, Path};

/// A path, whose parameter rustc has found.
pub struct Spelt(Path);

#[allow(missing_docs)]
impl Spelt {
    pub fn parameter<T: ?Sized>(parameter: Param<T>, steps: &[&str]) -> Self {
        Self::new(Some(parameter.name), steps)
    }

    pub fn result(steps: &[&str]) -> Self {
        Self::new(None, steps)
    }

    fn new(parameter: Option<&str>, steps: &[&str]) -> Self {
        Self(Path {
            parameter: parameter.map(str::to_owned),
            steps: steps.iter().map(|&step| step.to_owned()).collect(),
        })
    }

    pub fn equals(self, mine: Self, pattern: CallPattern) -> CallPattern {
        pattern.with(self.0, Mine::Path(mine.0))
    }

    /// A literal that is no JSON becomes null, which the catalog's build refuses.
    pub fn is(self, literal: Sample, pattern: CallPattern) -> CallPattern {
        pattern.with(self.0, Mine::Literal(literal.unwrap_or_default()))
    }

    pub fn sum(self, max: u64) -> Limit {
        Limit::of(Measure::Sum(self.0), max)
    }

    pub fn distinct(self, max: u64) -> Limit {
        Limit::of(Measure::Distinct(self.0), max)
    }

    pub fn divides(self, limit: Limit) -> Limit {
        limit.per_path(self.0)
    }
}
