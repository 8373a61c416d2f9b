use tool_runtime::tool;

#[derive(schemars::JsonSchema)]
struct Plain;

/// Does it.
#[tool]
fn act(
    /// A value.
    _value: Plain,
) {
}

fn main() {}
