use tool_runtime::tool;

/// Does it.
#[tool]
fn act(
    /// A value.
    #[arg(pattern(r"\Aabc"))]
    _value: String,
) {
}

fn main() {}
