//! Tools, schemas and calls.

mod descriptions;
mod dispatch;
mod edges;
mod published;
mod refusals;
mod repairs;
mod results;
mod schema_suite;
mod serde_gaps;
