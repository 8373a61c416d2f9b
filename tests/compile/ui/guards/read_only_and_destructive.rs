use tool_runtime::tool;

/// Refunds.
#[tool(read_only, destructive)]
fn refund(#[doc = "The order."] id: String) {
    drop(id);
}

fn main() {}
