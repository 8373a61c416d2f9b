use tool_runtime::tool;

/// Does it.
///
/// # Arguments
/// * `amount` - How much.
#[tool]
fn act(#[doc = "How much."] amount: u8) -> u8 {
    amount
}

fn main() {}
