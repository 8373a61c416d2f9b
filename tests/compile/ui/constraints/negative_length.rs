use tool_runtime::tool;

/// Does it.
#[tool]
fn act(
    /// A value.
    #[arg(length(min = -1))]
    _value: String,
) {
}

fn main() {}
