//! `requires(..)`: another tool must have succeeded first.

mod asked;
mod demand;
mod kind;
mod prerequisite;
mod refusal;
mod resets;
mod stored;

pub use self::prerequisite::Prerequisite;
