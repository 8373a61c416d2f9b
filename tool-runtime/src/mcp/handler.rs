//! A server that is ready, and what its application can do with it.

use std::fmt::{self, Debug};
use std::sync::Arc;
use std::time::Duration;

use rmcp::ServerHandler;

use super::changes::Current;
use super::host::{Host, NoHost};
use super::host_tools;
use super::listeners::Listeners;
use super::offer::Offer;
use super::places::Places;
use super::relay::Relays;
use super::server::Server;
use super::settings::ServerSettings;
use super::throttle::Throttle;
use crate::cancellation::Cancellation;
use crate::catalog::{CatalogError, CatalogErrorKind};
use crate::dispatch::{Dispatcher, Gate};

/// How long a server that stops waits for its audit log.
const AUDIT_PATIENCE: Duration = Duration::from_secs(2);

/// A server that is ready: an rmcp `ServerHandler` for any of its transports. Cheap to clone.
#[derive(Clone)]
pub struct Handler {
    pub(super) built: Arc<Built>,
    /// The application's own server, which answers all that is not a call of our tools.
    pub(super) host: Option<Arc<dyn Host>>,
    pub(super) listeners: Listeners,
    pub(super) gate: Gate,
    /// No client's answer can arrive any more.
    pub(super) hang_up: Cancellation,
}

pub(super) struct Built {
    settings: ServerSettings,
    pub current: Current,
    pub subscriptions: Places,
    pub throttle: Throttle,
    pub relays: Relays,
}

impl Server {
    /// The handler.
    ///
    /// # Errors
    /// If a guard cannot be enforced with these settings.
    pub fn build(self) -> Result<Handler, CatalogError> {
        Ok(Handler::of(Arc::new(Built {
            throttle: Throttle::new(self.settings.rate, self.settings.max_in_flight),
            current: Current::new(Offer::new(self.dispatcher, &self.settings)?),
            subscriptions: Places::new(self.settings.max_listeners),
            relays: Relays::default(),
            settings: self.settings,
        })))
    }
}

impl Handler {
    fn of(built: Arc<Built>) -> Self {
        Self {
            built,
            host: None,
            listeners: Listeners::default(),
            gate: Gate::default(),
            hang_up: Cancellation::new(),
        }
    }

    /// The same server, which stops apart from this one.
    pub(super) fn for_one_run(self) -> Self {
        Self {
            host: self.host,
            ..Self::of(self.built)
        }
    }

    /// One server with these tools and with all that `host` has: its own tools, its resources, its
    /// prompts and the rest. Serve the result in place of `host`.
    ///
    /// A call goes to `host` if its `get_tool` or its `list_tools` has the name. Such a call counts
    /// against the server's bounds and is audited, but has no guards. A caller with a role gets only
    /// the tools of `host` that [`with_host_tools`](Server::with_host_tools) gives to that role.
    ///
    /// Merging is cheap, so a factory can merge a clone of one handler with a new `host` for each
    /// session. All the clones share their receipts, counts and approvals.
    ///
    /// Keep the `list_tools` of `host` cheap, since it routes each call whose name `get_tool` does
    /// not have. Return a tool that is callable but unlisted from `get_tool`. If `list_tools`
    /// fails, this handler's tools still run. When the server stops, the calls of `host` get the
    /// grace period, and then their cancellation token is cancelled.
    ///
    /// The result is a `ServerHandler` too, so you can keep the transport that you have. Call
    /// [`stop`](Self::stop) before the process exits. Only `serve_http` and `into_service` give the
    /// 401 for unknown callers, the bounds on HTTP, and the rule that an MCP session belongs to its
    /// caller.
    ///
    /// # Errors
    /// If this handler has been merged already, or `host.get_tool` has the name of one of these
    /// tools. A shared name that only `list_tools` shows fails each request that lists or calls it
    /// with error -32603, and neither tool runs.
    pub fn merge(self, host: impl ServerHandler) -> Result<Self, CatalogError> {
        if self.host.is_some() {
            let message = "the handler has been merged with an rmcp server already";
            return Err(CatalogError::new(CatalogErrorKind::Unsupported, message));
        }
        host_tools::check_names(&host, &self.offer())?;
        Ok(Self {
            host: Some(Arc::new(host)),
            ..self
        })
    }

    /// Serves the tools of `dispatcher` from now on, in every clone of this handler, and tells the
    /// clients that listen. A call that is running finishes on the old tools.
    ///
    /// `dispatcher` brings its tools, roles, state, layers and default guards. The store, the audit
    /// log and the other settings stay, and so do receipts, counts and pending approvals. A caller
    /// whose role is gone gets an error. A tool that stays goes on recording its calls for the guards
    /// of a tool that is gone, so if that tool comes back, it knows of the calls in between.
    ///
    /// Clients get `notifications/tools/list_changed`. From 2026-07-28, a client asks for it with
    /// `subscriptions/listen`, and older clients get it in their MCP session. A client that reads
    /// slowly holds up nobody, and gets one notification for all the changes that it missed. When
    /// the server stops, it ends each subscription with its final result.
    ///
    /// # Errors
    /// If the server was built without [`with_changing_tools`](Server::with_changing_tools), if
    /// `dispatcher` has a store or another setting that would be lost, or if [`Server::build`] or
    /// [`merge`](Self::merge) would refuse it. The old tools are then still served.
    pub fn replace(&self, dispatcher: Dispatcher) -> Result<(), CatalogError> {
        if !self.settings().has_changing_tools {
            let message = "`replace` needs `with_changing_tools`, \
                           which tells clients that the tools may change";
            return Err(CatalogError::new(CatalogErrorKind::Unsupported, message));
        }
        self.built.current.replace(|old| {
            let offer = Offer::new(old.dispatcher.with_tools_of(dispatcher)?, self.settings())?;
            host_tools::check_names(self.host(), &offer)?;
            Ok(offer)
        })
    }

    pub(super) fn host(&self) -> &dyn Host {
        self.host.as_deref().unwrap_or(&NoHost)
    }

    pub(super) fn settings(&self) -> &ServerSettings {
        &self.built.settings
    }

    pub(super) fn offer(&self) -> Arc<Offer> {
        self.built.current.offer()
    }

    pub(super) async fn check_the_store(&self) -> std::io::Result<()> {
        let checked = self.offer().dispatcher.check_the_setup().await;
        checked.map_err(|error| std::io::Error::new(std::io::ErrorKind::InvalidInput, error))
    }

    /// Ends the subscriptions, refuses new calls, gives the running ones their
    /// [grace](Server::with_grace), and waits for their audit lines. A call that outlasts the grace
    /// ends as `cancelled`.
    ///
    /// The `serve_` methods do this by themselves. It is for a host that has put a clone of this
    /// handler on a transport of its own, and is about to exit.
    pub async fn stop(&self) {
        self.stop_within(self.settings().grace).await;
    }

    pub(super) async fn stop_within(&self, grace: Duration) {
        self.hang_up.cancel();
        self.gate.stop(grace).await;
        if let Err(error) = self.offer().dispatcher.flush_audit(AUDIT_PATIENCE).await {
            tracing::error!(%error, "the server has stopped");
        }
    }
}

impl Debug for Handler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Handler")
            .field(&self.offer().dispatcher)
            .finish()
    }
}
