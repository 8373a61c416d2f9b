//! The airline's tests.

mod policy;
mod recorded;
