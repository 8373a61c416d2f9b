use tool_runtime::tool;

/// Does it.
#[tool]
fn act(
    /// A value.
    #[arg(inner(length(max = 5)))]
    _value: String,
) {
}

fn main() {}
