use tool_runtime::{catalog, rule, tool};

/// Gets an order.
#[tool]
fn get_order(/** The order. */ order_id: &str) -> String {
    order_id.to_owned()
}

/// It holds.
#[rule]
fn ask() -> Result<(), String> {
    Ok(())
}

/// Refunds.
#[tool(approval, question = ask)]
fn refund(/** The order. */ order_id: &str, /** How much. */ cents: i64) -> String {
    format!("{order_id} {cents}")
}

fn main() {
    let _ = catalog![refund];
}
