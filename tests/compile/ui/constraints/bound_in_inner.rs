use tool_runtime::tool;

/// Does it.
#[tool]
fn act(
    /// A value.
    #[arg(inner(range(max = 300)))]
    _value: Vec<u8>,
) {
}

fn main() {}
