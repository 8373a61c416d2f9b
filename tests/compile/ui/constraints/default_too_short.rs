use tool_runtime::tool;

/// Does it.
#[tool]
fn act(
    /// A value.
    #[arg(length(min = 3), default = "ab")]
    _value: String,
) {
}

fn main() {}
