use tool_runtime::tool;

/// Does it.
#[tool]
fn act(
    /// A value.
    #[arg(pattern("^(?=a)"))]
    _value: String,
) {
}

fn main() {}
