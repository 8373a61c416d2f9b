//! The help desk of a made-up internet provider in São Paulo, on SQLite.

pub mod calendar;
mod customers;
pub mod db;
mod invoices;
mod orders;
mod visits;

use std::path::Path;

use tool_runtime::{Catalog, CatalogError, State, catalog};

use crate::calendar::Clock;
use crate::customers::find_customer;
use crate::db::{Reader, Writer};

/// It names no tool: every rule lives with the tool that it governs.
pub const SYSTEM_PROMPT: &str = "You work at the help desk of Garoa Fibra, \
                                 an internet provider in São Paulo. \
                                 Answer briefly, in the customer's language.";

/// What the tools may ask for. Each takes only the fields that it needs.
#[derive(State)]
pub struct Desk {
    reader: Reader,
    writer: Writer,
    clock: Clock,
}

impl Desk {
    /// Opens the database at `path`, and fills it with made-up data if it is new.
    pub fn open(path: &Path, clock: Clock) -> rusqlite::Result<Self> {
        // The writer comes first, since the reader cannot create the file.
        let writer = Writer::open(path, clock.today())?;
        let reader = Reader::open(path)?;
        Ok(Self {
            reader,
            writer,
            clock,
        })
    }
}

/// The desk's tools, in two roles.
pub fn catalog() -> Result<Catalog<Desk>, CatalogError> {
    catalog![
        state: Desk;
        orders: [find_customer, orders::get_order, orders::cancel_order, orders::refund],
        service: [find_customer, invoices::get_invoice, visits::schedule_visit],
    ]
}
