//! Redis: the tool's account can read the stock keys and nothing else, whatever the code does.

use redis::AsyncCommands;
use redis::aio::MultiplexedConnection;
use tool_runtime::{ToolError, tool};

/// The rules for `ACL SETUSER`, after the name and the password.
pub const READ_ONLY: [&str; 4] = ["on", "~stock:*", "-@all", "+get"];

/// A connection as that account.
pub struct Stock(pub MultiplexedConnection);

/// Gets how many units of a product are in the warehouse.
#[tool(read_only, timeout = "2s")]
pub async fn get_stock(
    #[state] stock: &Stock,
    /// The product's code.
    #[arg(pattern("^SKU-[0-9]{5}$"))]
    sku: &str,
) -> Result<u32, ToolError> {
    // A command needs `&mut`, and clones share one connection.
    let mut connection = stock.0.clone();
    let key = format!("stock:{sku}");
    let units: Option<u32> = connection.get(key).await.map_err(ToolError::internal)?;
    match units {
        Some(units) => Ok(units),
        None => {
            let message = "The warehouse has no such product. Check the code.";
            Err(ToolError::new("unknown_sku", message).retryable())
        }
    }
}
