//! What an HTTP server lets in.

use std::time::Duration;

use rmcp::transport::StreamableHttpServerConfig;

use super::oauth::ProtectedResource;

/// A deadline that overflows the clock would panic.
const LONGEST_TIMEOUT: Duration = Duration::from_secs(365 * 24 * 3600);

/// What an HTTP server lets in. By default: loopback's `Host` and `Origin`, and 4 MiB in a body.
#[derive(Clone, Debug)]
#[must_use]
pub struct HttpOptions {
    pub(super) config: StreamableHttpServerConfig,
    pub(super) read_timeout: Duration,
    pub(super) write_timeout: Duration,
    pub(super) max_unsent_bytes: usize,
    pub(super) max_sessions: usize,
    pub(super) max_connections: usize,
    pub(super) resource: Option<ProtectedResource>,
    pub(super) has_an_authenticating_proxy: bool,
}

impl Default for HttpOptions {
    fn default() -> Self {
        let origins = ["http://localhost:*", "http://127.0.0.1:*", "http://[::1]:*"];
        Self {
            config: StreamableHttpServerConfig::default()
                .with_allowed_origins(origins)
                .with_json_response(true),
            read_timeout: Duration::from_secs(10),
            write_timeout: Duration::from_secs(30),
            max_unsent_bytes: 256 << 20,
            max_sessions: 1000,
            max_connections: 10_000,
            resource: None,
            has_an_authenticating_proxy: false,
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

    /// Makes each 401 lead to this metadata. [`serve_http`](crate::mcp::Handler::serve_http) serves
    /// the metadata too. Beside `into_service`, mount its [`router`](ProtectedResource::router).
    pub fn with_protected_resource(self, resource: ProtectedResource) -> Self {
        Self {
            resource: Some(resource),
            ..self
        }
    }

    /// Promises that only clients whom something in front has authenticated can reach the server.
    ///
    /// Without this or [`with_callers`](crate::mcp::Server::with_callers),
    /// [`serve_http`](crate::mcp::Handler::serve_http) serves only on loopback.
    pub fn with_authenticating_proxy(self, is_in_front: bool) -> Self {
        Self {
            has_an_authenticating_proxy: is_in_front,
            ..self
        }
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

    /// The most [legacy sessions](Self::with_legacy_sessions), of which one named caller gets three
    /// quarters. 1,000 by default. The oldest that was never used makes room for a new one, and if
    /// there is none, the new one is refused with 503.
    pub fn with_max_sessions(self, max_sessions: usize) -> Self {
        Self {
            max_sessions,
            ..self
        }
    }

    /// How long a client has to send a request's headers, and then its body. Ten seconds by default.
    /// An idle connection is closed after this time too. Under
    /// [`into_service`](crate::mcp::Handler::into_service) it holds for the body alone.
    pub fn with_read_timeout(self, timeout: Duration) -> Self {
        Self {
            read_timeout: timeout.min(LONGEST_TIMEOUT),
            ..self
        }
    }

    /// How long a client of [`serve_http`](crate::mcp::Handler::serve_http) may read nothing of a
    /// reply before its connection is closed. Thirty seconds by default.
    pub fn with_write_timeout(self, timeout: Duration) -> Self {
        Self {
            write_timeout: timeout.min(LONGEST_TIMEOUT),
            ..self
        }
    }

    /// The most bytes of replies that [`serve_http`](crate::mcp::Handler::serve_http) holds for
    /// clients that have not read them. 256 MiB by default.
    ///
    /// A named caller who holds three quarters of them is refused with 503. Beyond all of them, the
    /// caller who holds the most loses the connections that have waited longest.
    pub fn with_max_unsent_bytes(self, max_unsent_bytes: usize) -> Self {
        Self {
            max_unsent_bytes,
            ..self
        }
    }

    /// The most open connections of [`serve_http`](crate::mcp::Handler::serve_http), of which one
    /// named caller gets three quarters. A further one is refused with 503. 10,000 by default.
    pub fn with_max_connections(self, max_connections: usize) -> Self {
        Self {
            max_connections,
            ..self
        }
    }
}
