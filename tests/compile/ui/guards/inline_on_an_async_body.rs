use tool_runtime::tool;

/// Waits.
#[tool(inline)]
async fn wait() {}

fn main() {}
