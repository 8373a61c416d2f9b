use tool_runtime::{catalog, tool};

/// Does it.
#[tool]
fn act() {}

/// Does it too.
#[tool(name = "act")]
fn other() {}

fn main() {
    let _ = catalog![act, other];
}
