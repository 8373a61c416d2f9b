use tool_runtime::tool;

/// # Use when
/// Always.
#[tool]
fn act() {}

fn main() {}
