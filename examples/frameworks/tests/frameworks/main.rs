//! The programs and the `rig` feature, against a mock model on loopback.

mod model;
mod programs;
mod rig;
