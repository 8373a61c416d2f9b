//! A bound on the work that a schema, a value or a file can cause.

use std::cell::Cell;

/// The steps that a job has left. Unions and references can make a small input take exponential
/// time or memory, so each walk over one spends steps as it goes, and stops when none are left.
pub(crate) struct Budget {
    left: Cell<usize>,
}

impl Budget {
    pub(crate) fn new(steps: usize) -> Self {
        Self {
            left: Cell::new(steps),
        }
    }

    /// Whether any steps are left afterwards.
    pub(crate) fn spend(&self, steps: usize) -> bool {
        self.left.update(|left| left.saturating_sub(steps));
        !self.is_spent()
    }

    /// Ends the job, for a reason that steps do not measure, such as the depth of the stack.
    pub(crate) fn exhaust(&self) {
        self.left.set(0);
    }

    #[cfg(feature = "tooling")]
    pub(crate) fn grant(&self, steps: usize) {
        self.left.update(|left| left.saturating_add(steps));
    }

    pub(crate) fn left(&self) -> usize {
        self.left.get()
    }

    /// If so, the job was cut short, and nothing that it found may be trusted.
    pub(crate) fn is_spent(&self) -> bool {
        self.left() == 0
    }
}
