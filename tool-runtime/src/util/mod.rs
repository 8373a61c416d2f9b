//! Helpers that know nothing of tools. They import nothing from the rest of the crate.

pub(crate) mod budget;
pub(crate) mod cause;
pub(crate) mod line_writer;
pub(crate) mod pool;
pub(crate) mod sync;
pub(crate) mod text;
pub(crate) mod time;
pub(crate) mod token;
#[cfg(any(feature = "agent", feature = "cli", feature = "mcp", feature = "rig"))]
pub(crate) mod tokio_pool;
pub(crate) mod version;
