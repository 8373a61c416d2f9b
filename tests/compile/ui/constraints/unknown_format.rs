use tool_runtime::tool;

/// Does it.
#[tool]
fn act(
    /// A value.
    #[arg(format = "datetime")]
    _value: String,
) {
}

fn main() {}
