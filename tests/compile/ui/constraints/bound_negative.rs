use tool_runtime::tool;

/// Does it.
#[tool]
fn act(
    /// A value.
    #[arg(range(min = -1))]
    _value: u32,
) {
}

fn main() {}
