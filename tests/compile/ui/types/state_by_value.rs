use tool_runtime::tool;

/// Does it.
#[tool]
fn act(#[state] _name: String) {}

fn main() {}
