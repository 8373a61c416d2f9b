use tool_runtime::tool;

/// Does it.
#[tool]
fn act(
    /// A value.
    #[arg(email)]
    _value: Vec<String>,
) {
}

fn main() {}
