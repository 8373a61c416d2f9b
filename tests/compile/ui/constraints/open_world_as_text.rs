use tool_runtime::tool;

/// Pings.
#[tool(open_world = "no")]
fn ping() {}

fn main() {}
