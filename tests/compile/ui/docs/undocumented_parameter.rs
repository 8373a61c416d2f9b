use tool_runtime::tool;

/// Does it.
#[tool]
fn act(_value: u8) {}

fn main() {}
