use tool_runtime::tool;

/// Does it.
#[tool]
fn act(
    /// A value.
    #[arg(pattern("(?i)abc"))]
    _value: String,
) {
}

fn main() {}
