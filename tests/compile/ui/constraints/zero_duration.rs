use tool_runtime::tool;

/// Refunds.
#[tool(timeout = "0s")]
async fn refund(#[doc = "The order."] id: String) {
    drop(id);
}

fn main() {}
