//! rmcp's `ServerHandler`, as a thin caller of a session.

use std::collections::HashMap;
use std::fmt::{self, Debug};
use std::pin::pin;
use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, Implementation, ListToolsResult,
    PaginatedRequestParams, ProgressNotificationParam, ProtocolVersion, ServerCapabilities,
    ServerConfig,
};
use rmcp::service::{RequestContext, RoleServer};
use rmcp::{ErrorData, ServerHandler};
use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::listing::Listing;
use super::result::result;
use super::{Caller, Request, Server, approval};
use crate::context::{Cancellation, Progress};
use crate::dispatch::{Attempt, Outcome, Session, random};
use crate::error::ToolError;

/// A server that is ready: an rmcp `ServerHandler` for any of its transports. Cheap to clone.
#[derive(Clone)]
pub struct Handler(pub(super) Arc<Ready>);

pub(super) struct Ready {
    pub server: Server,
    /// By role; `None` has every tool.
    listings: HashMap<Option<String>, Listing>,
}

type Context = RequestContext<RoleServer>;

impl Handler {
    pub(super) fn new(server: Server, listings: HashMap<Option<String>, Listing>) -> Self {
        Self(Arc::new(Ready { server, listings }))
    }

    pub(super) fn identify(&self, request: &Request<'_>) -> Option<Caller> {
        self.0.server.identify.as_ref().map_or_else(
            || Some(Caller::new("anonymous")),
            |identify| identify(request),
        )
    }

    #[cfg_attr(not(feature = "mcp-http"), expect(unused_variables))]
    fn caller(&self, context: &Context) -> Result<(Caller, &Listing), ErrorData> {
        #[cfg(feature = "mcp-http")]
        let caller = self.identify_over_http(context.extensions.get());
        #[cfg(not(feature = "mcp-http"))]
        let caller = self.identify(&Request::default());
        let caller = caller.ok_or_else(|| {
            ErrorData::invalid_request("The request has no valid credentials.", None)
        })?;
        let listing = self.0.listings.get(&caller.role).ok_or_else(|| {
            ErrorData::internal_error("The caller's role is not in the catalog.", None)
        })?;
        Ok((caller, listing))
    }

    fn session(&self, caller: Caller, listing: &Listing) -> Result<Session, ErrorData> {
        let mut session = match caller.conversation {
            _ if !self.0.server.has_conversations => {
                Session::of_caller(listing.dispatcher.clone(), &caller.id)
            }
            Some(key) => listing
                .dispatcher
                .conversation(json!([caller.id, key]).to_string()),
            None => {
                return Err(ErrorData::invalid_request(
                    "The request belongs to no conversation.",
                    None,
                ));
            }
        };
        session.context.values = caller.values;
        Ok(session)
    }
}

async fn call(
    listing: &Listing,
    session: &Session,
    mut request: CallToolRequestParams,
    uses_receipts: bool,
    context: &Context,
) -> Result<CallToolResponse, ErrorData> {
    let mut arguments = Value::Object(request.arguments.take().unwrap_or_default());
    let entry = match listing.dispatcher.tools.resolve(
        &request.name,
        listing.dispatcher.settings.reading.repair,
        &mut Vec::new(),
    ) {
        Ok(entry) => entry,
        Err(error) => {
            let refusal = ErrorData::invalid_params(error.message().to_owned(), Some(json!(error)));
            let _audited =
                Attempt::new(session, &request.name, &arguments.to_string()).refuse(error);
            return Err(refusal);
        }
    };
    let (tool, version) = (&*entry.tool, context.protocol_version());
    let is_at_least = |revision: ProtocolVersion| {
        version
            .as_ref()
            .is_some_and(|version| version.as_str() >= revision.as_str())
    };
    let receipt =
        (uses_receipts && !entry.key_sets.is_empty()).then(|| format!("r{}", random::<8>()));
    let finish = |(outcome, remembered): (Outcome, bool)| {
        result(
            tool,
            &outcome,
            receipt.as_deref().filter(|_| remembered),
            is_at_least(ProtocolVersion::V_2025_03_26),
        )
        .into()
    };
    let decide = async |id: &str, is_approved: bool| match is_approved {
        // Boxed, like the elicitation below, so that the future of an ordinary call stays small.
        true => Box::pin(session.approve_issuing(id, receipt.clone())).await,
        false => (session.deny(id, "").await, false),
    };
    if let Some(state) = &request.request_state {
        return Ok(finish(
            decide(
                &approval::id(state, tool.name(), &arguments),
                approval::was_approved(&request),
            )
            .await,
        ));
    }

    let state = tool.guards.approval.as_ref().map(|_| random::<16>());
    let approval_id = state
        .as_ref()
        .map(|state| approval::id(state, tool.name(), &arguments));
    let receipts = arguments
        .as_object_mut()
        .and_then(|arguments| listing.split_receipts(tool, arguments));
    let text = serde_json::to_string(&arguments)
        .map_err(|error| ErrorData::internal_error(error.to_string(), None))?;
    let mut attempt = Attempt::new(session, &request.name, &text);
    (
        attempt.receipts,
        attempt.issues_receipt,
        attempt.approval_id,
    ) = (receipts, receipt.clone(), approval_id);
    let (outcome, remembered) = attempt.run_and_report().await;

    Ok(match outcome.pending().zip(state) {
        None => finish((outcome, remembered)),
        Some((pending, _)) if !approval::can_ask(context) => {
            let _dropped = session.deny(pending.id(), "").await;
            let message = "The call needs a person's approval, and this client cannot ask for one, so it did not run. Do not repeat it; tell the user.";
            finish((ToolError::new("approval_required", message).into(), false))
        }
        Some((pending, state)) if is_at_least(ProtocolVersion::V_2026_07_28) => {
            approval::input_required(session, pending, state).into()
        }
        Some((pending, _)) => finish(
            decide(
                pending.id(),
                Box::pin(approval::elicit(session, pending, context)).await,
            )
            .await,
        ),
    })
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
        Ok(ListToolsResult::with_all_items(
            self.caller(&context)?.1.tools.clone(),
        ))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let (caller, listing) = self.caller(&context)?;
        let cancellation = Cancellation::new();
        let mut session = self
            .session(caller, listing)?
            .with_cancellation(cancellation.clone());
        let mut reports = None;
        if let Some(token) = context.meta.get_progress_token() {
            // A tool that reports faster than the client reads loses reports, not memory.
            let (sender, receiver) = mpsc::channel(64);
            session = session.with_progress(
                move |Progress {
                          done,
                          total,
                          message,
                      }| {
                    let mut report = ProgressNotificationParam::new(token.clone(), *done);
                    (report.total, report.message) = (*total, message.clone());
                    _ = sender.try_send(report);
                },
            );
            reports = Some(receiver);
        }

        let mut call = pin!(call(
            listing,
            &session,
            request,
            !self.0.server.has_conversations,
            &context
        ));
        let response = loop {
            tokio::select! {
                biased;
                response = &mut call => break response,
                () = context.ct.cancelled(), if !cancellation.is_cancelled() => cancellation.cancel(),
                Some(report) = async { reports.as_mut()?.recv().await } => drop(Box::pin(context.peer.notify_progress(report)).await),
            }
        };
        while let Some(report) = reports.as_mut().and_then(|reports| reports.try_recv().ok()) {
            _ = Box::pin(context.peer.notify_progress(report)).await;
        }
        response
    }
}

impl Debug for Handler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Handler").field(&self.0.server).finish()
    }
}
