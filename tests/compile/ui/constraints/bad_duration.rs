use tool_runtime::tool;

/// Refunds.
#[tool(timeout = "5 secs")]
async fn refund(#[doc = "The order."] id: String) {
    drop(id);
}

fn main() {}
