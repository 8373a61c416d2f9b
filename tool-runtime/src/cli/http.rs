//! Serves MCP over HTTP for `serve --http`, until the process is told to stop.

use std::time::Duration;

use clap::Args;
use tokio::net::TcpListener;

use super::status::{CommandError, Status};
use super::stop::signal;
use super::terminal::{BOLD, tell};
use crate::mcp::{Handler, HttpOptions, ProtectedResource};

#[derive(Args)]
#[group(id = "over-http")]
pub(super) struct Options {
    /// Serve over HTTP at /mcp; a port alone is on loopback
    #[arg(long, value_name = "ADDR", num_args = 0..=1, default_missing_value = "8080")]
    #[arg(conflicts_with = "one_conversation")]
    http: Option<String>,
    /// Serve beyond loopback without callers, since something in front authenticates each client
    #[arg(long, requires = "http")]
    authenticating_proxy: bool,
    /// Accept this Host besides loopback's
    #[arg(long, value_name = "HOST", requires = "http")]
    allow_host: Vec<String>,
    /// Accept this Origin besides loopback's
    #[arg(long, value_name = "ORIGIN", requires = "http")]
    allow_origin: Vec<String>,
    /// Keep no sessions for clients from before 2026-07-28, so that any replica can answer
    /// them
    #[arg(long, requires = "http")]
    no_legacy_sessions: bool,
    /// How long a client has to send the headers of a request, and then its body [default: 10]
    #[arg(long, value_name = "SECONDS", requires = "http")]
    read_timeout: Option<u64>,
    /// Publish OAuth metadata for this URL, by which clients know the server
    #[arg(long, value_name = "URL", requires = "http", requires = "oauth_issuer")]
    oauth_resource: Option<String>,
    /// An authorization server that issues the tokens
    #[arg(long, value_name = "URL", requires = "oauth_resource")]
    oauth_issuer: Vec<String>,
    /// A scope that clients should ask for
    #[arg(long, value_name = "SCOPE", requires = "oauth_resource")]
    oauth_scope: Vec<String>,
}

impl Options {
    /// The address to listen on, or `None` without `--http`.
    pub(super) fn address(&self) -> Option<String> {
        let given = self.http.as_ref()?;
        // A port alone is on loopback, so that the tools are not exposed by accident.
        match given.trim_start_matches(':').parse::<u16>() {
            Ok(port) => Some(format!("127.0.0.1:{port}")),
            Err(_) => Some(given.clone()),
        }
    }

    pub(super) async fn serve(
        self,
        address: &str,
        handler: Handler,
    ) -> Result<Status, CommandError> {
        let listener = TcpListener::bind(address)
            .await
            .map_err(|error| format!("cannot listen on {address}: {error}"))?;
        let mut options = HttpOptions::new()
            .with_legacy_sessions(!self.no_legacy_sessions)
            .with_authenticating_proxy(self.authenticating_proxy);
        if let Some(seconds) = self.read_timeout {
            options = options.with_read_timeout(Duration::from_secs(seconds));
        }
        for host in self.allow_host {
            options = options.allow_host(host);
        }
        for origin in self.allow_origin {
            options = options.allow_origin(origin);
        }
        if let Some(url) = self.oauth_resource {
            let resource = ProtectedResource::new(url, self.oauth_issuer)?;
            options = options.with_protected_resource(resource.with_scopes(self.oauth_scope)?);
        }
        handler.check_access(&listener, &options)?;
        // Whoever reads the address may signal at once, so the handlers are set before it is told.
        let shutdown = signal()?;
        let url = format!("http://{}/mcp", listener.local_addr()?);
        tell(BOLD, "serving", url);
        handler.serve_http(listener, options, shutdown).await?;
        Ok(Status::Success)
    }
}
