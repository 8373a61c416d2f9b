use tool_runtime::tool;

/// Does it.
#[tool]
fn act(
    /// A value.
    #[arg(range(maximum = 5))]
    _value: u8,
) {
}

fn main() {}
