use tool_runtime::tool;

/// Refunds.
#[tool(name = "2fa")]
fn refund(#[doc = "The order."] id: String) {
    drop(id);
}

fn main() {}
