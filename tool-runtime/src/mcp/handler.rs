//! rmcp's `ServerHandler`, as a thin caller of a session.

use std::collections::HashMap;
use std::fmt::{self, Debug};
use std::pin::pin;
use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, Implementation, ListToolsResult,
    PaginatedRequestParams, ProgressNotificationParam, ProgressToken, ServerCapabilities,
    ServerConfig,
};
use rmcp::service::{RequestContext, RoleServer};
use rmcp::{ErrorData, ServerHandler};
use serde_json::json;
use tokio::sync::mpsc;

use super::call::call;
use super::caller::{Caller, Request};
use super::listing::Listing;
use super::server::Server;
use crate::cancellation::Cancellation;
use crate::catalog::{CatalogError, CatalogErrorKind};
use crate::context::Progress;
use crate::dispatch::Session;

/// A tool that reports faster than the client reads loses reports, not memory.
const MAX_WAITING_REPORTS: usize = 64;

/// A server that is ready: an rmcp `ServerHandler` for any of its transports. Cheap to clone.
#[derive(Clone)]
pub struct Handler(pub(super) Arc<Built>);

pub(super) struct Built {
    pub server: Server,
    /// By role; `None` has every tool.
    listings: HashMap<Option<String>, Listing>,
}

type Context = RequestContext<RoleServer>;

impl Server {
    /// The handler.
    ///
    /// # Errors
    /// If a guard cannot be enforced with these settings.
    pub fn build(self) -> Result<Handler, CatalogError> {
        if self.has_conversations && self.identify.is_none() {
            let message = "`with_conversations` needs `with_callers`, \
                           which names each request's conversation";
            return Err(CatalogError::new(CatalogErrorKind::Unsupported, message));
        }
        let uses_receipts = !self.has_conversations;
        let mut listings = HashMap::new();
        listings.insert(None, Listing::new(self.dispatcher.clone(), uses_receipts)?);
        for role in &self.dispatcher.tools.roles {
            let listing = Listing::new(self.dispatcher.role(&role.name)?, uses_receipts)?;
            listings.insert(Some(role.name.clone()), listing);
        }
        Ok(Handler(Arc::new(Built {
            server: self,
            listings,
        })))
    }
}

impl Handler {
    #[cfg_attr(not(feature = "mcp-http"), expect(unused_variables))]
    fn caller(&self, context: &Context) -> Result<Caller, ErrorData> {
        let request = Request {
            #[cfg(feature = "mcp-http")]
            http: context.extensions.get(),
            lifetime: std::marker::PhantomData,
        };
        let caller = self.0.server.caller_of(&request);
        caller.ok_or_else(|| {
            ErrorData::invalid_request("The request has no valid credentials.", None)
        })
    }

    fn listing(&self, caller: &Caller) -> Result<&Listing, ErrorData> {
        let listing = self.0.listings.get(&caller.role);
        listing.ok_or_else(|| {
            ErrorData::internal_error("The caller's role is not in the catalog.", None)
        })
    }
}

fn session(caller: Caller, listing: &Listing) -> Result<Session, ErrorData> {
    let mut session = if listing.uses_receipts {
        listing.dispatcher.session_of_caller(caller.id)
    } else if let Some(key) = caller.conversation {
        // Two callers may pick one key.
        listing
            .dispatcher
            .conversation(json!([caller.id, key]).to_string())
    } else {
        return Err(ErrorData::invalid_request(
            "The request belongs to no conversation.",
            None,
        ));
    };
    session.context.values = caller.values;
    Ok(session)
}

fn report(token: &ProgressToken, progress: &Progress) -> ProgressNotificationParam {
    let mut report = ProgressNotificationParam::new(token.clone(), progress.done);
    report.total = progress.total;
    report.message = progress.message.clone();
    report
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        let Server { name, version, .. } = &self.0.server;
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new(name, version))
    }

    async fn list_tools(
        &self,
        page: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Result<ListToolsResult, ErrorData> {
        if page.is_some_and(|page| page.cursor.is_some()) {
            return Err(ErrorData::invalid_params(
                "The list has one page, so no cursor is valid.",
                None,
            ));
        }
        let listing = self.listing(&self.caller(&context)?)?;
        Ok(ListToolsResult::with_all_items(listing.tools.clone()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let caller = self.caller(&context)?;
        let listing = self.listing(&caller)?;
        let cancellation = Cancellation::new();
        let mut session = session(caller, listing)?.with_cancellation(cancellation.clone());
        let mut reports = None;
        if let Some(token) = context.meta.get_progress_token() {
            let (sender, receiver) = mpsc::channel(MAX_WAITING_REPORTS);
            session = session
                .with_progress(move |progress| _ = sender.try_send(report(&token, progress)));
            reports = Some(receiver);
        }
        // Boxed, so that the future of a call without reports stays small.
        let send = |report| Box::pin(context.peer.notify_progress(report));

        let mut call = pin!(call(listing, &session, request, &context));
        let response = loop {
            tokio::select! {
                biased;
                response = &mut call => break response,
                () = context.ct.cancelled(), if !cancellation.is_cancelled() => {
                    cancellation.cancel();
                }
                Some(report) = async { reports.as_mut()?.recv().await } => {
                    _ = send(report).await;
                }
            }
        };
        if let Some(reports) = &mut reports {
            while let Ok(report) = reports.try_recv() {
                _ = send(report).await;
            }
        }
        response
    }
}

impl Debug for Handler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Handler").field(&self.0.server).finish()
    }
}
