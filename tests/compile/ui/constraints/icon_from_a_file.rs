use tool_runtime::tool;

/// Pings.
#[tool(icon = "file:///ping.png")]
fn ping() {}

fn main() {}
