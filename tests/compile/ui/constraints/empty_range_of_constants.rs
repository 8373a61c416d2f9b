use tool_runtime::tool;

const LOW: u8 = 5;
const HIGH: u8 = 1;

/// Does it.
#[tool]
fn act(
    /// A value.
    #[arg(range(min = LOW, max = HIGH))]
    _value: u8,
) {
}

fn main() {}
