use tool_runtime::tool;

/// Does it.
#[tool]
fn act(
    /// A value.
    #[arg(pattern("^1"))]
    _value: u32,
) {
}

fn main() {}
