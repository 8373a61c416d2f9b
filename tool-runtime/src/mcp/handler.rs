//! A server that is ready, as a thin caller of a session.

use std::fmt::{self, Debug};
use std::sync::Arc;
use std::time::Duration;

use http::request::Parts;
use rmcp::model::{CallToolRequestParams, CallToolResponse, ServerJsonRpcMessage};
use rmcp::{ErrorData, ServerHandler};
use serde_json::json;

use super::call::{Client, call};
use super::caller::{Caller, LegacySession, Request};
use super::host::{Answer, Context, Host, NoHost};
use super::host_tools;
use super::listing::Listing;
use super::offer::Offer;
use super::progress::Reports;
use super::result::refused;
use super::server::Server;
use super::settings::Settings;
use super::throttle::{Throttle, overloaded};
use super::unreadable::Unreadable;
use crate::cancellation::Cancellation;
use crate::catalog::{CatalogError, CatalogErrorKind};
use crate::dispatch::{Attempt, Gate, Session};
use crate::error::ToolError;
use crate::messages::Refusal;
use crate::token::{digest, random};

/// How long a server that stops waits for its audit log.
const AUDIT_PATIENCE: Duration = Duration::from_secs(2);

/// A server that is ready: an rmcp `ServerHandler` for any of its transports. Cheap to clone.
#[derive(Clone)]
pub struct Handler {
    built: Arc<Built>,
    /// The application's own server, which answers all that is not a call of our tools.
    pub(super) host: Option<Arc<dyn Host>>,
    gate: Gate,
    /// No client's answer can arrive any more.
    pub(super) hang_up: Cancellation,
}

struct Built {
    settings: Settings,
    offer: Arc<Offer>,
    throttle: Throttle,
}

impl Server {
    /// The handler.
    ///
    /// # Errors
    /// If a guard cannot be enforced with these settings.
    pub fn build(self) -> Result<Handler, CatalogError> {
        Ok(Handler::of(Arc::new(Built {
            throttle: Throttle::new(self.settings.rate, self.settings.max_in_flight),
            offer: Arc::new(Offer::new(self.dispatcher, &self.settings)?),
            settings: self.settings,
        })))
    }
}

impl Handler {
    fn of(built: Arc<Built>) -> Self {
        Self {
            built,
            host: None,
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
    /// against the server's bounds, but no role hides the tool, and it gets no audit line.
    ///
    /// Merging is cheap, so a factory can merge a clone of one handler with a new `host` for each
    /// session. All the clones share their receipts, counts and approvals.
    ///
    /// # Errors
    /// If this handler has been merged already, or `host.get_tool` has the name of one of these
    /// tools. A shared name that only `list_tools` shows fails each request that lists or calls it.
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

    pub(super) fn host(&self) -> &dyn Host {
        self.host.as_deref().unwrap_or(&NoHost)
    }

    pub(super) fn settings(&self) -> &Settings {
        &self.built.settings
    }

    pub(super) fn offer(&self) -> Arc<Offer> {
        self.built.offer.clone()
    }

    /// Refuses new calls, gives the running ones their [grace](Server::with_grace), and waits for
    /// their audit lines. A call that outlasts the grace ends as `cancelled`.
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

    #[cfg_attr(not(feature = "mcp-http"), expect(unused_variables))]
    pub(super) fn caller(&self, http: Option<&Parts>) -> Result<Caller, ErrorData> {
        let request = Request {
            #[cfg(feature = "mcp-http")]
            http,
            lifetime: std::marker::PhantomData,
        };
        let caller = self.settings().caller_of(&request);
        caller.ok_or_else(|| {
            ErrorData::invalid_request("The request has no valid credentials.", None)
        })
    }

    fn has_strangers(&self) -> bool {
        self.settings().identify.is_none()
    }

    fn session(
        &self,
        caller: &Caller,
        listing: &Listing,
        http: Option<&Parts>,
    ) -> Result<Session, ErrorData> {
        let dispatcher = if self.has_strangers() {
            listing.dispatcher.clone()
        } else {
            listing.dispatcher.for_caller(&caller.id)
        };
        let dispatcher = dispatcher.with_gate(self.gate.clone());
        let mut session = if listing.uses_receipts {
            dispatcher.into_session_of(caller.id.clone())
        } else if let Some(key) = &self.settings().only_conversation
            && http.is_none()
        {
            dispatcher.conversation(key)
        } else if let Some(key) = &caller.conversation {
            dispatcher.conversation(key)
        } else {
            let message = "The request belongs to no conversation.";
            return Err(ErrorData::invalid_request(message, None));
        };
        // Strangers share a scope, in which only receipts and request states permit anything.
        // What tools and the audit log see of them must not be shared.
        if self.has_strangers()
            && let Some(http) = http
        {
            session.context.session = match http.extensions.get() {
                Some(LegacySession(id)) => digest(["stranger", id]).into(),
                None => random::<16>().into(),
            };
        }
        session.context.values = caller.values.clone();
        session.finishes_writes = true;
        Ok(session)
    }

    /// `None` for a stranger.
    pub(super) fn name_of<'a>(&self, caller: &'a Caller) -> Option<&'a str> {
        (!self.has_strangers()).then_some(&caller.id)
    }

    pub(super) async fn call(
        &self,
        caller: &Caller,
        listing: &Listing,
        hosts_tools: &[String],
        request: CallToolRequestParams,
        context: &Context,
    ) -> Answer<CallToolResponse> {
        let http: Option<&Parts> = context.extensions.get();
        let cancellation = Cancellation::new();
        let mut session = self
            .session(caller, listing, http)?
            .with_cancellation(cancellation.clone());
        let reports = context.meta.get_progress_token().map(Reports::new);
        if let Some(reports) = reports.clone() {
            session = session.with_progress(move |progress| reports.add(progress));
        }
        let is_in_a_session =
            http.is_some_and(|http| http.extensions.get::<LegacySession>().is_some());
        let client = Client {
            context,
            hosts_tools,
            throttle: &self.built.throttle,
            hang_up: &self.hang_up,
            caller: self.name_of(caller),
            is_known_stranger: self.has_strangers() && is_in_a_session,
        };

        let call = call(listing, &session, request, &client);
        let call = async {
            tokio::select! {
                biased;
                // This comes first, so that a call which is cancelled already does not start.
                never = pass_on(context, &cancellation) => match never {},
                response = call => response,
            }
        };
        match &reports {
            // Boxed, so that the future of a call without reports stays small.
            Some(reports) => Box::pin(reports.send_during(call, &context.peer)).await,
            None => call.await,
        }
    }

    /// The host's tools have none of our guards, but they share the server's bounds and its grace.
    pub(super) async fn call_the_host(
        &self,
        caller: &Caller,
        request: CallToolRequestParams,
        context: Context,
    ) -> Answer<CallToolResponse> {
        let _slot = match self.built.throttle.enter(self.name_of(caller)) {
            Ok(slot) => slot,
            Err(error) => return Ok(refused(error).into()),
        };
        let Some(_pass) = self.gate.enter() else {
            return Ok(refused(overloaded()).into());
        };
        let cancellation = context.ct.clone();
        let mut call = self.host().call_tool(request, context);
        tokio::select! {
            response = &mut call => return response,
            () = self.gate.cut().cancelled() => cancellation.cancel(),
        }
        call.await
    }

    /// The answer to a request that never reaches rmcp. A call gets its audit line too.
    pub(super) async fn refuse_unreadable(
        &self,
        request: Unreadable,
        http: Option<&Parts>,
    ) -> ServerJsonRpcMessage {
        let cause = &request.cause;
        let error = ToolError::refusal("invalid_json", Refusal::InvalidJson { cause }).retryable();
        let mut refusal = ErrorData::parse_error(format!("Parse error: {cause}"), None);
        let offer = self.offer();
        if let Some(call) = &request.call
            && let Ok(caller) = self.caller(http)
            && let Ok(listing) = offer.listing(&caller)
            && let Ok(session) = self.session(&caller, listing, http)
        {
            refusal = ErrorData::invalid_params(error.message().to_owned(), Some(json!(error)));
            Attempt::new(&session, &call.name, &call.arguments)
                .refuse(error)
                .await;
        }
        ServerJsonRpcMessage::error(refusal, Some(request.id))
    }
}

/// Tells the call when its client has cancelled it or gone away.
async fn pass_on(context: &Context, cancellation: &Cancellation) -> std::convert::Infallible {
    context.ct.cancelled().await;
    cancellation.cancel();
    std::future::pending().await
}

impl Debug for Handler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Handler")
            .field(&self.offer().dispatcher)
            .finish()
    }
}
