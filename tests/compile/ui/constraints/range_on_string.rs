use tool_runtime::tool;

/// Does it.
#[tool]
fn act(
    /// A value.
    #[arg(range(max = 5))]
    _value: &str,
) {
}

fn main() {}
