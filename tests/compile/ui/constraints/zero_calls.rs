use tool_runtime::tool;

/// Refunds.
#[tool(max_calls = 0)]
fn refund(#[doc = "The order."] id: String) {
    drop(id);
}

fn main() {}
