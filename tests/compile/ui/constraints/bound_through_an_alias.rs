use tool_runtime::tool;

type Small = Option<u8>;

/// Does it.
#[tool]
fn act(
    /// A value.
    #[arg(range(max = 300))]
    _value: Small,
) {
}

fn main() {}
