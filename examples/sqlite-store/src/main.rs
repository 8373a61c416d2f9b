//! Two replicas on one file share a conversation.

use std::error::Error;
use std::path::Path;

use sqlite_store::SqliteStore;
use tool_runtime::{Session, Store, catalog, tool};

/// Gets an order.
#[tool(read_only)]
fn get_order(
    /// The order's number.
    order_id: u32,
) -> String {
    format!("Order {order_id} was delivered.")
}

/// Refunds an order.
#[tool(requires(get_order(order_id), once))]
fn refund(
    /// The order's number.
    order_id: u32,
) -> String {
    format!("Order {order_id} was refunded.")
}

fn replica(file: &Path) -> Result<Session, Box<dyn Error>> {
    let store = Store::new(SqliteStore::open(file)?);
    let dispatcher = catalog![get_order, refund]?.bind(()).with_store(store);
    Ok(dispatcher.conversation("ticket-1"))
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("store.sqlite");
    let first = replica(&file)?;
    let second = replica(&file)?;

    let order = r#"{"order_id": 7}"#;
    let looked_up = first.call_blocking("get_order", order);
    println!("first:  {}", looked_up.to_text());
    let refunded = second.call_blocking("refund", order);
    println!("second: {}", refunded.to_text());
    let refused = first.call_blocking("refund", order);
    println!("first:  {}", refused.to_text());
    Ok(())
}
