use tool_runtime::tool;

/// Does it.
#[tool]
fn act(
    /// A value.
    #[arg(format = "date", example = "03/04/2030")]
    _value: String,
) {
}

fn main() {}
