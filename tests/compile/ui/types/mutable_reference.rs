use tool_runtime::tool;

/// Does it.
#[tool]
fn act(
    /// A value.
    _value: &mut String,
) {
}

fn main() {}
