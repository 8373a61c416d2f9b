use tool_runtime::tool;

/// Does it.
#[tool]
fn act(#[context] _name: &String) {}

fn main() {}
