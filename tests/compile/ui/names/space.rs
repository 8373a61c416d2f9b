use tool_runtime::tool;

/// Refunds.
#[tool(name = "refund order")]
fn refund(#[doc = "The order."] id: String) {
    drop(id);
}

fn main() {}
