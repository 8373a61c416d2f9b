//! Expands `catalog!`, which lists tools and has rustc check them against each other.

mod emit;
mod model;

pub(crate) use emit::expand;
