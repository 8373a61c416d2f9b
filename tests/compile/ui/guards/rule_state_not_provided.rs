use tool_runtime::{catalog, rule, tool};

struct Db;

/// It is known.
#[rule]
fn known(#[state] _db: &Db, _id: &str) -> Result<(), String> {
    Ok(())
}

/// Refunds.
#[tool(rule(known(id)))]
fn refund(#[doc = "The order."] id: String) {
    drop(id);
}

fn main() {
    let _ = catalog![refund];
}
