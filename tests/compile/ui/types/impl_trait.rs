use tool_runtime::tool;

/// Does it.
#[tool]
fn act(
    /// A value.
    _value: impl Into<String>,
) {
}

fn main() {}
