//! The bounds on a catalog file, which keep one from a stranger from using up memory or time.

use crate::tooling::error::FileError;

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

/// Adds `nodes` to the file's count so far, and fails if that is now too high.
pub(super) fn spend(spent: &mut usize, nodes: usize) -> Result<(), FileError> {
    *spent += nodes;
    if *spent > MAX_NODES {
        return Err(FileError::new(format_args!(
            "the catalog's schemas exceed {MAX_NODES} nodes with each `$ref` inlined \
             and each role counted"
        )));
    }
    Ok(())
}
