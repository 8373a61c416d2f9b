use tool_runtime::{question, tool};

/// Gets an order.
#[tool]
fn get_order(/** The order. */ order_id: &str) -> String {
    order_id.to_owned()
}

#[question]
fn ask() -> String {
    Default::default()
}

/// Refunds.
#[tool(question = ask)]
fn refund(/** The order. */ order_id: &str, /** How much. */ cents: i64) -> String {
    format!("{order_id} {cents}")
}

fn main() {}
