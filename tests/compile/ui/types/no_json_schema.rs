use tool_runtime::tool;

#[derive(serde::Deserialize)]
struct Plain;

/// Does it.
#[tool]
fn act(
    /// A value.
    _value: Plain,
) {
}

fn main() {}
