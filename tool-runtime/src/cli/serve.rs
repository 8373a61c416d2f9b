//! `serve`.

use clap::Args;

use super::Verdict;
use crate::mcp::Handler;

#[derive(Args)]
#[group(id = "serve")]
pub(super) struct Options {
    #[cfg(feature = "mcp-http")]
    #[command(flatten)]
    http: http::Options,
}

impl Options {
    pub(super) async fn run(self, handler: Handler) -> Verdict {
        #[cfg(feature = "mcp-http")]
        if self.http.http.is_some() {
            return self.http.run(handler).await;
        }
        handler.serve_stdio().await?;
        Ok(true)
    }
}

#[cfg(feature = "mcp-http")]
mod http {
    use tokio::net::TcpListener;

    use super::{Args, Handler, Verdict};
    use crate::cli::terminal::{BOLD, tell};
    use crate::mcp::HttpOptions;

    #[derive(Args)]
    #[group(id = "over-http")]
    pub(super) struct Options {
        /// Serve over HTTP at /mcp; a port alone is on loopback
        #[arg(long, value_name = "ADDR", num_args = 0..=1, default_missing_value = "8080")]
        pub http: Option<String>,
        /// Accept this Host besides loopback's
        #[arg(long, value_name = "HOST", requires = "http")]
        allow_host: Vec<String>,
        /// Accept this Origin besides loopback's
        #[arg(long, value_name = "ORIGIN", requires = "http")]
        allow_origin: Vec<String>,
        /// Keep no sessions for clients from before 2026-07-28, so that any replica can answer them
        #[arg(long, requires = "http")]
        no_legacy_sessions: bool,
    }

    impl Options {
        pub(super) async fn run(self, handler: Handler) -> Verdict {
            let address = self.http.unwrap_or_default();
            let address = address
                .trim_start_matches(':')
                .parse::<u16>()
                .map_or(address.clone(), |port| format!("127.0.0.1:{port}"));
            let listener = TcpListener::bind(&address)
                .await
                .map_err(|error| format!("cannot listen on {address}: {error}"))?;
            let options = HttpOptions::new().with_legacy_sessions(!self.no_legacy_sessions);
            let options = self.allow_origin.into_iter().fold(
                self.allow_host
                    .into_iter()
                    .fold(options, HttpOptions::allow_host),
                HttpOptions::allow_origin,
            );
            let shutdown = shutdown()?;
            tell(
                BOLD,
                "serving",
                format_args!("http://{}/mcp", listener.local_addr()?),
            );
            handler.serve_http(listener, options, shutdown).await?;
            Ok(true)
        }
    }

    #[cfg(unix)]
    fn shutdown() -> std::io::Result<impl Future<Output = ()>> {
        use tokio::signal::unix::{SignalKind, signal};
        let (mut interrupt, mut terminate) = (
            signal(SignalKind::interrupt())?,
            signal(SignalKind::terminate())?,
        );
        Ok(async move {
            tokio::select! {
                _ = interrupt.recv() => {}
                _ = terminate.recv() => {}
            }
        })
    }

    #[cfg(not(unix))]
    fn shutdown() -> std::io::Result<impl Future<Output = ()>> {
        Ok(async { _ = tokio::signal::ctrl_c().await })
    }
}
