//! Tools, schemas and calls.

mod budgets;
mod decimals;
mod descriptions;
mod dialects;
mod dispatch;
mod edges;
mod error_types;
mod fast_path;
mod forms;
mod keywords;
mod lookalike_keys;
mod lost_values;
mod misspelt_keywords;
mod near_misses;
mod patches;
mod plain_errors;
mod published;
mod refusals;
mod repairs;
mod results;
mod rule_arguments;
mod schema_suite;
mod serde_gaps;
mod unreadable_types;
