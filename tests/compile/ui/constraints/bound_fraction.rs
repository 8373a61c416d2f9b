use tool_runtime::tool;

/// Does it.
#[tool]
fn act(
    /// A value.
    #[arg(range(max = 1.5))]
    _value: i32,
) {
}

fn main() {}
