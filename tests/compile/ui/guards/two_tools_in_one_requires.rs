use tool_runtime::tool;

/// Looks up.
#[tool]
fn get_order(#[doc = "The order."] id: &str) -> usize {
    id.len()
}

/// Refunds.
#[tool(requires(get_order, sign_in))]
fn refund(#[doc = "The order."] id: String) {
    drop(id);
}

fn main() {}
