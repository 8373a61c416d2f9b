use tool_runtime::tool;

/// Refunds.
#[tool(rule(valid(id)))]
fn refund(#[doc = "The order."] id: String) {
    drop(id);
}

fn main() {}
