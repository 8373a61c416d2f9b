use tool_runtime::tool;

/// Does it.
#[tool]
struct Act;

fn main() {}
