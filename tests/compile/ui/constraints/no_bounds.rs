use tool_runtime::tool;

/// Does it.
#[tool]
fn act(
    /// A value.
    #[arg(range())]
    _value: u8,
) {
}

fn main() {}
