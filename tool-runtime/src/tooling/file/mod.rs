//! Reads a catalog file from any source. The formats are told apart by shape.

mod bounds;
mod definition;
mod load;
mod shapes;
mod snapshot_meta;

#[cfg(feature = "cli")]
pub(crate) use self::bounds::MAX_FILE_BYTES;
#[cfg(feature = "agent")]
pub(super) use self::load::from_value;
pub use self::load::{Loaded, load};
pub(super) use self::snapshot_meta::{SNAPSHOT_KEY, SNAPSHOT_VERSION};
