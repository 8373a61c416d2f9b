//! The README's example: one tool with a guard, its description, and a call that is refused.

use tool_runtime::{CatalogError, catalog, tool};

/// Refunds an order.
#[tool(limit(successes = 1, per(order_id)))]
fn refund(
    /// The order's number.
    order_id: u32,
) -> String {
    format!("Refunded order {order_id}.")
}

fn main() -> Result<(), CatalogError> {
    let catalog = catalog![refund]?;
    for tool in catalog.tools() {
        println!("{}\n", tool.description());
    }
    let session = catalog.bind(()).session();
    for _ in 0..2 {
        let outcome = session.call_blocking("refund", r#"{"order_id": 17}"#);
        println!("{}", outcome.to_text());
    }
    Ok(())
}
