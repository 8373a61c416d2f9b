use tool_runtime::tool;

/// Does it.
///
/// # Arguments
/// * `amuont` - How much.
#[tool]
fn act(amount: u8) -> u8 {
    amount
}

fn main() {}
