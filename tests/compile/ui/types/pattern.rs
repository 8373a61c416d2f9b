use tool_runtime::tool;

/// Does it.
#[tool]
fn act(#[doc = "A point."] (_x, _y): (u8, u8)) {}

fn main() {}
