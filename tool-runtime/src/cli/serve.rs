//! The `serve` command offers the tools over MCP, on stdio unless `--http` is given.

use clap::Args;

use super::status::{CommandError, Status};
use super::stop::signal;
use crate::mcp::Server;

#[derive(Args)]
#[group(id = "serve")]
pub(super) struct Options {
    /// Serve one conversation on stdio, so that tools take no receipts and may have any limit
    #[arg(long)]
    one_conversation: bool,
    #[cfg(feature = "mcp-http")]
    #[command(flatten)]
    http: super::http::Options,
}

impl Options {
    pub(super) async fn run(self, mut server: Server) -> Result<Status, CommandError> {
        if self.one_conversation {
            server = server.with_one_conversation();
        }
        let handler = server.build()?;
        #[cfg(feature = "mcp-http")]
        if let Some(address) = self.http.address() {
            return self.http.serve(&address, handler).await;
        }
        handler.serve_stdio_until(signal()?).await?;
        Ok(Status::Success)
    }
}
