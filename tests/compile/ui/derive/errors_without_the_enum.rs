use tool_runtime::{ToolError, tool};

#[derive(Debug, ToolError)]
enum ShopError {
    /// The shop is closed.
    Closed,
}

impl std::fmt::Display for ShopError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Closed.")
    }
}

/// Buys.
#[tool(errors(Closed))]
fn buy() -> Result<(), ShopError> {
    Err(ShopError::Closed)
}

fn main() {}
