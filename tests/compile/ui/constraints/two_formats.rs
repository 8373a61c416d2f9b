use tool_runtime::tool;

/// Does it.
#[tool]
fn act(
    /// A value.
    #[arg(email, url)]
    _value: String,
) {
}

fn main() {}
