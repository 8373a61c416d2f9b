//! A store on SQLite. Handles on the same file are replicas of each other.

mod contents;
mod counters;
mod database;
mod error;
mod give_back;
mod life;
mod marks;
mod notes;
mod parcels;
mod rows;
mod store;
mod tallies;
mod transaction;
mod uses;

pub use crate::store::SqliteStore;
