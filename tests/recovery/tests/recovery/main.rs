//! The tests of the recovery benchmark.

mod recorded;
mod ways;
