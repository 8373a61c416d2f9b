//! The bounds on a catalog file, which keep one from a stranger from using up memory or time.

use crate::tooling::error::FileError;
use crate::util::budget::Budget;

pub(crate) const MAX_FILE_BYTES: usize = 16 << 20;
/// A parsed value takes up to 400 bytes, where its text may take two.
pub(super) const MAX_VALUES: usize = 500_000;
/// Names are repeated in every finding and change.
pub(super) const MAX_NAME_BYTES: usize = 256;
pub(super) const MAX_ROLES: usize = 1000;
/// For one tool.
pub(super) const MAX_GUARDS: usize = 100;
/// For all the schemas of one file together.
const MAX_NODES: usize = 400_000;

/// The nodes that a file may have. A budget is spent when it reaches zero, hence the one more.
pub(super) fn node_budget() -> Budget {
    Budget::new(MAX_NODES + 1)
}

pub(super) fn spend(budget: &Budget, nodes: usize) -> Result<(), FileError> {
    if !budget.spend(nodes) {
        return Err(FileError::too_large(format_args!(
            "the catalog's schemas exceed {MAX_NODES} nodes with each `$ref` inlined \
             and each role counted"
        )));
    }
    Ok(())
}
