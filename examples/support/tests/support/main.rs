//! The help desk's tests.

mod cli;
mod desk;
