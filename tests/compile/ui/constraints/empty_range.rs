use tool_runtime::tool;

/// Does it.
#[tool]
fn act(
    /// A value.
    #[arg(range(min = 5, max = 1))]
    _value: u8,
) {
}

fn main() {}
