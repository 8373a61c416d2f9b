use tool_runtime::tool;

struct Plain;

/// Does it.
#[tool]
fn act() -> Plain {
    Plain
}

fn main() {}
