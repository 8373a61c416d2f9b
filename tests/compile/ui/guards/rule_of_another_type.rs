use tool_runtime::{rule, tool};

/// It is even.
#[rule]
fn even(_n: u8) -> Result<(), String> {
    Ok(())
}

/// Refunds.
#[tool(rule(even(id)))]
fn refund(#[doc = "The order."] id: String) {
    drop(id);
}

fn main() {}
