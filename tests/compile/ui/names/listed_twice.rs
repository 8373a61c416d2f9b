use tool_runtime::{catalog, tool};

/// Does it.
#[tool]
fn act() {}

fn main() {
    let _ = catalog![act, act];
}
