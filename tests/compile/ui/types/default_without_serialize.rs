use tool_runtime::tool;

#[derive(Default, serde::Deserialize, schemars::JsonSchema)]
struct Plain {}

/// Does it.
#[tool]
fn act(
    /// A value.
    #[arg(default)]
    _value: Plain,
) {
}

fn main() {}
