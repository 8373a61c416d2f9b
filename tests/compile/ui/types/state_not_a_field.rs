use tool_runtime::{State, catalog, tool};

struct Db;

#[derive(State)]
struct App {
    name: String,
}

/// Does it.
#[tool]
fn act(#[state] _db: &Db) {}

fn main() {
    let _ = catalog![state: App; act];
}
