use tool_runtime::tool;

/// Refunds.
#[tool(read_only = true)]
fn refund(#[doc = "The order."] id: String) {
    drop(id);
}

fn main() {}
