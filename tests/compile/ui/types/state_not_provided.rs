use tool_runtime::{catalog, tool};

struct Db;

/// Does it.
#[tool]
fn act(#[state] _db: &Db) {}

fn main() {
    let _ = catalog![act];
}
