use tool_runtime::tool;

/// Does it.
#[tool]
fn act(
    /// A value.
    #[arg(range(max = 1e300))]
    _value: f32,
) {
}

fn main() {}
