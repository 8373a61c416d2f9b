//! Serving over Streamable HTTP.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;

use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::{MethodRouter, any};
use axum::serve::ListenerExt;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use tokio::net::TcpListener;

use super::caller::{Identified, Request};
use super::handler::Handler;

/// What an HTTP server lets in. By default: loopback's `Host` and `Origin`, and 4 MiB in a body.
#[derive(Clone, Debug)]
#[must_use]
pub struct HttpOptions {
    config: StreamableHttpServerConfig,
    grace: Duration,
}

impl Default for HttpOptions {
    fn default() -> Self {
        let origins = ["http://localhost:*", "http://127.0.0.1:*", "http://[::1]:*"];
        Self {
            config: StreamableHttpServerConfig::default()
                .with_allowed_origins(origins)
                .with_json_response(true),
            grace: Duration::from_secs(10),
        }
    }
}

impl HttpOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Also allows this `Host`, such as `tools.example.com`.
    pub fn allow_host(mut self, host: impl Into<String>) -> Self {
        self.config.allowed_hosts.push(host.into());
        self
    }

    /// Also allows this `Origin`, such as `https://app.example.com:443`.
    pub fn allow_origin(mut self, origin: impl Into<String>) -> Self {
        self.config.allowed_origins.push(origin.into());
        self
    }

    /// The largest request body.
    pub fn with_max_body_bytes(mut self, bytes: usize) -> Self {
        self.config.max_request_body_bytes = bytes;
        self
    }

    /// Whether clients from before 2026-07-28 get sessions, which live in one process. On by
    /// default. Without them any replica can answer such a client, but none can ask it for an
    /// approval.
    pub fn with_legacy_sessions(mut self, sessions: bool) -> Self {
        self.config.legacy_session_mode = sessions;
        self
    }

    /// How long running calls get to finish at shutdown. Ten seconds by default.
    pub fn with_grace(self, grace: Duration) -> Self {
        Self { grace, ..self }
    }
}

impl Handler {
    /// A tower service, to be mounted with axum's `route_service("/mcp", ..)`.
    pub fn into_service(self, options: HttpOptions) -> MethodRouter {
        let handler = self.clone();
        let service = StreamableHttpService::new(
            move || Ok(handler.clone()),
            Arc::new(LocalSessionManager::default()),
            options.config,
        );
        // axum clones a service for each request, and rmcp's holds its lists of hosts and origins.
        let service = Arc::new(service);
        any(
            async move |request: axum::extract::Request| match self.authenticate(request) {
                Some(request) => service.handle(request).await.into_response(),
                None => (
                    StatusCode::UNAUTHORIZED,
                    [(header::WWW_AUTHENTICATE, "Bearer")],
                    "The request has no valid credentials.\n",
                )
                    .into_response(),
            },
        )
    }

    fn authenticate(&self, request: axum::extract::Request) -> Option<axum::extract::Request> {
        let (mut parts, body) = request.into_parts();
        if self.0.server.identify.is_some() {
            let caller = self.0.server.caller_of(&Request {
                http: Some(&parts),
                ..Request::default()
            })?;
            parts.extensions.insert(Identified(caller));
        }
        Some(axum::extract::Request::from_parts(parts, body))
    }

    /// Serves at `/mcp` until `shutdown` ends. It then takes no new connection, and lets running
    /// calls finish within the [grace](HttpOptions::with_grace).
    ///
    /// # Errors
    /// If the listener fails.
    pub async fn serve_http(
        self,
        listener: TcpListener,
        mut options: HttpOptions,
        shutdown: impl Future<Output = ()>,
    ) -> io::Result<()> {
        options.config.cancellation_token = options.config.cancellation_token.child_token();
        let grace = options.grace;
        let streams = options.config.cancellation_token.clone();
        let stop = streams.child_token();
        let router = Router::new().route_service("/mcp", self.into_service(options));
        // A streamed reply is several small writes, which Nagle's algorithm would hold back.
        let listener = listener.tap_io(|stream| _ = stream.set_nodelay(true));
        let server =
            axum::serve(listener, router).with_graceful_shutdown(stop.clone().cancelled_owned());
        let deadline = async {
            shutdown.await;
            stop.cancel();
            tokio::time::sleep(grace).await;
        };
        let _end_streams = streams.drop_guard();
        tokio::select! {
            served = server => served,
            () = deadline => Ok(()),
        }
    }
}
