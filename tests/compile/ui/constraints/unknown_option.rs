use tool_runtime::tool;

/// Refunds.
#[tool(readonly)]
fn refund(#[doc = "The order."] id: String) {
    drop(id);
}

fn main() {}
