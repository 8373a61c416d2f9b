//! The tools, each with its guards.

pub mod booking;
pub mod cancelling;
pub mod changing;
pub mod compensating;
pub mod lookups;
mod questions;
pub mod utilities;
