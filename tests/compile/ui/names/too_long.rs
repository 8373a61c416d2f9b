use tool_runtime::tool;

/// Refunds.
#[tool(name = "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa")]
fn refund(#[doc = "The order."] id: String) {
    drop(id);
}

fn main() {}
