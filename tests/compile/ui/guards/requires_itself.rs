use tool_runtime::tool;

/// Refunds.
#[tool(requires(refund))]
fn refund(#[doc = "The order."] id: String) {
    drop(id);
}

fn main() {}
