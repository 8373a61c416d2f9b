//! A server on stdio that replaces its own tools, for the tests that need a real process.

use std::sync::OnceLock;

use tool_runtime::mcp::{Handler, Server};
use tool_runtime::{catalog, tool};

static HANDLER: OnceLock<Handler> = OnceLock::new();

/// Brings the tools of winter.
#[tool]
fn end_summer() {
    let winter = catalog![ski].unwrap().bind(());
    HANDLER.wait().replace(winter).unwrap();
}

/// Skis.
#[tool]
fn ski() -> &'static str {
    "Skied."
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let server = Server::new(catalog![end_summer]?.bind(())).with_changing_tools();
    let handler = server.build()?;
    HANDLER.get_or_init(|| handler.clone());
    Ok(handler.serve_stdio().await?)
}
