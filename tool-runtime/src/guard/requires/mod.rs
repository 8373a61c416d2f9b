//! `requires(..)`: another tool must have succeeded first.

mod demand;
mod kind;
mod prerequisite;
mod stored;

pub use self::prerequisite::Prerequisite;
