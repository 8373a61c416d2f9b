use tool_runtime::tool;

const NAME: &str = "five";

/// Does it.
#[tool]
fn act(
    /// A value.
    #[arg(default = NAME)]
    _value: u8,
) {
}

fn main() {}
