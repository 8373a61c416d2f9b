//! The tools that `v2/spellings.json` was saved with, and the calls that had been made.
//!
//! Each value is in a spelling from which today's release makes another key than 0.1.0 did.

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};
use tool_runtime::{Dispatcher, Store, catalog, tool};

/// Pays an amount.
#[tool(limit(successes = 1, per(amount)))]
fn pay(#[doc = "The amount."] amount: rust_decimal::Decimal) -> String {
    amount.to_string()
}

/// Books a slot.
#[tool(limit(successes = 2, per(at), within = "1h", scope = caller))]
fn book(#[doc = "The time."] at: jiff::Timestamp) -> String {
    at.to_string()
}

/// Writes to some people.
#[tool(limit(distinct(to) = 1))]
fn mail(
    /// The address.
    #[arg(format = "email")]
    to: &str,
) -> &str {
    to
}

/// Empties a folder.
#[tool(limit(calls = 1, per(folder)))]
fn empty(#[doc = "The folder."] folder: PathBuf) -> String {
    folder.display().to_string()
}

/// Fills a folder.
#[tool(not_after(empty(folder)))]
fn fill(#[doc = "The folder."] folder: PathBuf) -> String {
    folder.display().to_string()
}

/// Signs in.
#[tool(read_only)]
fn sign_in() {}

/// Lists a folder.
#[tool(requires(sign_in, reset_by(empty(folder))))]
fn list(#[doc = "The folder."] folder: PathBuf) -> String {
    folder.display().to_string()
}

/// Ships orders.
#[tool]
fn ship(#[doc = "The orders."] ids: Vec<String>) -> usize {
    ids.len()
}

/// Cancels orders.
#[tool(not_after(ship(ids)))]
fn cancel(#[doc = "The orders."] ids: Vec<String>) -> usize {
    ids.len()
}

pub fn dispatcher() -> Dispatcher {
    let now = SystemTime::UNIX_EPOCH + Duration::from_secs(1_800_000_000);
    catalog![pay, book, mail, empty, fill, sign_in, list, ship, cancel]
        .unwrap()
        .bind(())
        .with_store(Store::memory())
        .with_clock(move || now)
        .for_caller("ana")
}

/// Each of these succeeded.
pub fn calls() -> [(&'static str, Value); 6] {
    [
        ("sign_in", json!({})),
        ("pay", json!({"amount": "1.50"})),
        ("book", json!({"at": "2027-01-15T10:00:00+01:00"})),
        ("mail", json!({"to": "Ana@Example.com"})),
        ("empty", json!({"folder": "/srv//notes/"})),
        ("ship", json!({"ids": ["B", "A"]})),
    ]
}
