use tool_runtime::tool;

/// Does it.
#[tool]
fn act(
    /// A value.
    _value: Vec<&str>,
) {
}

fn main() {}
