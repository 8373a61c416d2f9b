//! The traits whose items stand in where no inherent one applies.

pub use super::checks::{UnknownInner as _, UnknownShape as _};
pub use super::param::NotAnArgument as _;
pub use super::returns::{AsJson as _, NotAResult as _};
