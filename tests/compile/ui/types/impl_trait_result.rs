use tool_runtime::tool;

/// Does it.
#[tool]
fn act() -> impl Sized {}

fn main() {}
