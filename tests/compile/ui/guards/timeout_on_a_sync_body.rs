use tool_runtime::tool;

/// Refunds.
#[tool(timeout = "5s")]
fn refund(#[doc = "The order."] id: String) {
    drop(id);
}

fn main() {}
