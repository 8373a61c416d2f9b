use tool_runtime::{tool};

/// Gets an order.
#[tool]
fn get_order(/** The order. */ order_id: &str) -> String {
    order_id.to_owned()
}

/// Refunds.
#[tool(requires(get_order(return.id)))]
fn refund(/** The order. */ order_id: &str, /** How much. */ cents: i64) -> String {
    format!("{order_id} {cents}")
}

fn main() {}
