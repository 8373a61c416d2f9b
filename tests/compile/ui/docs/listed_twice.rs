use tool_runtime::tool;

/// Does it.
///
/// # Arguments
/// * `amount` - How much.
/// * `amount` - How many.
#[tool]
fn act(amount: u8) -> u8 {
    amount
}

fn main() {}
