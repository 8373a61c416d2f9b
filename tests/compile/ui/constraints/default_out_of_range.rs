use tool_runtime::tool;

/// Does it.
#[tool]
fn act(
    /// A value.
    #[arg(range(max = 5), default = 9)]
    _value: u8,
) {
}

fn main() {}
