use tool_runtime::tool;

/// Looks up.
#[tool]
fn get_order(#[doc = "The order."] id: u32) -> u32 {
    id
}

/// Refunds.
#[tool(requires(get_order(id)))]
fn refund(#[doc = "The order."] id: String) {
    drop(id);
}

fn main() {}
