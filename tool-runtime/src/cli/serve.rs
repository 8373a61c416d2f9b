//! The `serve` command offers the tools over MCP, on stdio unless `--http` is given.

use clap::Args;

use super::status::{Failure, Status};
use super::stop::signal;
use crate::mcp::Handler;

#[derive(Args)]
#[group(id = "serve")]
pub(super) struct Options {
    #[cfg(feature = "mcp-http")]
    #[command(flatten)]
    http: super::http::Options,
}

impl Options {
    pub(super) async fn run(self, handler: Handler) -> Result<Status, Failure> {
        #[cfg(feature = "mcp-http")]
        if let Some(address) = self.http.address() {
            return self.http.serve(&address, handler).await;
        }
        handler.serve_stdio_until(signal()?).await?;
        Ok(Status::Success)
    }
}
