use tool_runtime::tool;

/// Does it.
#[tool]
fn act(
    /// A value.
    #[arg(pattern("^ORD-"), example = "17")]
    _value: String,
) {
}

fn main() {}
