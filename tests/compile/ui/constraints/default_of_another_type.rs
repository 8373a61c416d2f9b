use tool_runtime::tool;

/// Does it.
#[tool]
fn act(
    /// A value.
    #[arg(default = "five")]
    _value: u8,
) {
}

fn main() {}
