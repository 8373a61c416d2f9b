use tool_runtime::tool;

/// Does it.
#[tool]
fn act(
    /// A value.
    #[arg(length(max = 5))]
    _value: u32,
) {
}

fn main() {}
