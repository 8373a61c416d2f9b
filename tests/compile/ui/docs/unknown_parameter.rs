use tool_runtime::tool;

/// Does it.
///
/// # Arguments
/// * `colour` - The colour.
#[tool]
fn act() {}

fn main() {}
