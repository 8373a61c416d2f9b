use tool_runtime::tool;

/// Does it.
#[tool]
fn act(
    /// A value.
    #[arg(default = 300)]
    _value: u8,
) {
}

fn main() {}
