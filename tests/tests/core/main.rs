//! Tools, schemas and calls.

mod budgets;
mod descriptions;
mod dispatch;
mod edges;
mod error_types;
mod fast_path;
mod keywords;
mod published;
mod refusals;
mod repairs;
mod results;
mod schema_suite;
mod serde_gaps;
