use tool_runtime::{catalog, tool};

/// Looks up.
#[tool]
fn get_order(#[doc = "The order."] id: &str) -> usize {
    id.len()
}

/// Refunds.
#[tool(requires(get_order(id)))]
fn refund(#[doc = "The order."] id: String) {
    drop(id);
}

fn main() {
    let _ = catalog![refund];
}
