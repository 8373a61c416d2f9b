//! One `tools/call` request: its receipts, its approval and its result.

use rmcp::ErrorData;
use rmcp::model::{CallToolRequestParams, CallToolResponse, ProtocolVersion};
use rmcp::service::{RequestContext, RoleServer};
use serde_json::{Value, json};

use super::approval;
use super::listing::Listing;
use super::result::result;
use crate::catalog::{Entry, Tool};
use crate::dispatch::{Attempt, Consent, Finished, Pending, Session, Terms};
use crate::error::ToolError;
use crate::messages::Refusal;
use crate::token::random;

pub(super) async fn call(
    listing: &Listing,
    session: &Session,
    mut request: CallToolRequestParams,
    context: &RequestContext<RoleServer>,
) -> Result<CallToolResponse, ErrorData> {
    let mut arguments = Value::Object(request.arguments.take().unwrap_or_default());
    let entry = resolve(session, &request.name, &arguments)?;
    let tool = &*entry.tool;
    let is_a_lookup = listing.uses_receipts && !entry.lookups.is_empty();
    let exchange = Exchange {
        session,
        tool,
        context,
        new_receipt: is_a_lookup.then(|| format!("r{}", random::<8>())),
    };

    // The client has asked its user, and sends the call again with the answer.
    if let Some(state) = &request.request_state {
        let id = approval::id(state, tool.name(), &arguments);
        return Ok(Box::pin(exchange.decide(&id, approval::was_approved(&request))).await);
    }

    let may_wait = session.dispatcher.settings.policy(tool).may_wait();
    let state = may_wait.then(random::<16>);
    let terms = Terms {
        consent: match &state {
            Some(state) => Consent::ToBeAskedAs(approval::id(state, tool.name(), &arguments)),
            None => Consent::NotAsked,
        },
        receipts: listing.take_receipts(tool, &mut arguments),
        new_receipt: exchange.new_receipt.clone(),
    };
    let text = arguments.to_string();
    let finished = Attempt::new(session, &request.name, &text)
        .with_terms(terms)
        .run()
        .await;
    match (finished.outcome.pending(), state) {
        // Boxed, so that the future of an ordinary call stays small.
        (Some(pending), Some(state)) => Ok(Box::pin(exchange.ask(pending, state)).await),
        _ => Ok(exchange.respond(&finished)),
    }
}

/// MCP makes an unknown tool an error of the protocol, not a result.
fn resolve<'s>(
    session: &'s Session,
    name: &str,
    arguments: &Value,
) -> Result<&'s Entry, ErrorData> {
    let dispatcher = &session.dispatcher;
    let may_repair = dispatcher.settings.arguments.repair;
    dispatcher
        .tools
        .resolve(name, may_repair, &mut Vec::new())
        .map_err(|error| {
            let refusal = ErrorData::invalid_params(error.message().to_owned(), Some(json!(error)));
            // This writes the audit line.
            Attempt::new(session, name, &arguments.to_string()).refuse(error);
            refusal
        })
}

/// A request whose tool is known.
struct Exchange<'a> {
    session: &'a Session,
    tool: &'a Tool,
    context: &'a RequestContext<RoleServer>,
    new_receipt: Option<String>,
}

impl Exchange<'_> {
    async fn ask(&self, pending: &Pending, state: String) -> CallToolResponse {
        if !approval::can_ask(self.context) {
            let _denied = self.session.deny(pending.id(), "").await;
            let error = ToolError::refusal("approval_required", Refusal::NobodyToAsk);
            return self.respond(&Finished {
                outcome: error.into(),
                is_remembered: false,
            });
        }
        if self.client_knows(&ProtocolVersion::V_2026_07_28) {
            return approval::input_required(self.session, pending, state).into();
        }
        let is_approved = approval::elicit(self.session, pending, self.context).await;
        self.decide(pending.id(), is_approved).await
    }

    async fn decide(&self, id: &str, is_approved: bool) -> CallToolResponse {
        let finished = if is_approved {
            self.session
                .approve_with_receipt(id, self.new_receipt.clone())
                .await
        } else {
            Finished {
                outcome: self.session.deny(id, "").await,
                is_remembered: false,
            }
        };
        self.respond(&finished)
    }

    fn respond(&self, finished: &Finished) -> CallToolResponse {
        let receipt = if finished.is_remembered {
            self.new_receipt.as_deref()
        } else {
            None
        };
        let knows_audio = self.client_knows(&ProtocolVersion::V_2025_03_26);
        result(self.tool, &finished.outcome, receipt, knows_audio).into()
    }

    /// Revisions are named by their dates, so they compare as text.
    fn client_knows(&self, revision: &ProtocolVersion) -> bool {
        self.context
            .protocol_version()
            .is_some_and(|own| own.as_str() >= revision.as_str())
    }
}
