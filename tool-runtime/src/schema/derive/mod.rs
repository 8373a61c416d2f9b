//! Builds the tree for Rust types, from what schemars says of them.

mod contradictions;
mod declared;
mod flatten;
mod keywords;
mod normalise;
mod overlap;
mod samples;
mod signature;

pub(crate) use self::contradictions::check_consistency;
pub use self::declared::ArgConstraint;
pub(crate) use self::signature::{Parameter, SchemaFn, input, output};
