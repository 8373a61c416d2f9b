use tool_runtime::{catalog, tool};

#[tool]
fn act() {}

fn main() {
    let _ = catalog![act];
}
