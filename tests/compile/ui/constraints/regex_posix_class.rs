use tool_runtime::tool;

/// Does it.
#[tool]
fn act(
    /// A value.
    #[arg(pattern("[[:alpha:]]"))]
    _value: String,
) {
}

fn main() {}
