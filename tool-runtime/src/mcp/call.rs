//! One `tools/call` request: its receipts, its approval and its result.

use rmcp::ErrorData;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, ProtocolVersion,
};
use rmcp::service::{RequestContext, RoleServer};
use serde_json::Value;
use tool_syntax::name::nearest;
use tracing::Span;

use super::approval;
use super::listing::RoleListing;
use super::result::{invalid_params, result};
use super::settings::Approvers;
use super::throttle::Throttle;
use crate::cancellation::Cancellation;
use crate::catalog::Tool;
use crate::dispatch::{Action, Answer, Consent, Finished, Pending, Session, Terms};
use crate::error::ToolError;
use crate::messages::{Refusal, Setback};
use crate::util::token::random;

type Response = Result<CallToolResponse, ErrorData>;

/// Where a request comes from.
pub(super) struct Requester<'a> {
    pub context: &'a RequestContext<RoleServer>,
    /// The names of the other tools that the client can call.
    pub hosts_tools: &'a [String],
    pub throttle: &'a Throttle,
    pub hang_up: &'a Cancellation,
    /// `None` for a stranger.
    pub caller: Option<&'a str>,
    /// It is a stranger whose requests can be told from those of other strangers.
    pub is_known_stranger: bool,
    pub approvers: Approvers,
    pub span: &'a Span,
}

impl Requester<'_> {
    fn consent(&self) -> Consent {
        match self.approvers {
            Approvers::Staff => Consent::LeftToStaff,
            _ if approval::can_ask(self.context) => Consent::ByTheHost,
            Approvers::ClientOrStaff => Consent::LeftToStaff,
            Approvers::Client => Consent::NobodyToAsk,
        }
    }

    fn is_left_to_staff(&self) -> bool {
        matches!(self.consent(), Consent::LeftToStaff)
    }

    fn terms(&self) -> Terms {
        Terms {
            consent: self.consent(),
            span: Some(self.span.clone()),
            ..Terms::default()
        }
    }
}

pub(super) async fn call(
    listing: &RoleListing,
    session: &Session,
    mut request: CallToolRequestParams,
    client: &Requester<'_>,
) -> Response {
    let mut arguments = Value::Object(request.arguments.take().unwrap_or_default());
    let slot = client.throttle.enter(client.caller);
    let dispatcher = session.dispatcher();
    let may_repair = dispatcher.settings.arguments.repair;
    let entry = match dispatcher
        .tools
        .resolve(&request.name, may_repair, &mut Vec::new())
    {
        Ok(entry) => entry,
        // It has no sound call inside it. The model reads why, as for any faulty arguments.
        Err(_) if dispatcher.tools.is_the_carrier(&request.name) => {
            return Box::pin(refuse_carried(session, client, &request.name, &arguments)).await;
        }
        // MCP makes an unknown tool an error of the protocol, not a result.
        Err(mut error) => {
            if !client.hosts_tools.is_empty() {
                error = unknown_to_both(&request.name, listing, client.hosts_tools);
            }
            let refusal = invalid_params(&error, session);
            Box::pin(refuse(session, client, &request.name, &arguments, error)).await;
            return Err(refusal);
        }
    };
    let tool = &*entry.tool;
    let is_a_lookup = listing.uses_receipts && entry.watchers.is_a_lookup();
    let exchange = Exchange {
        session,
        tool,
        client,
        receipts: listing.take_receipts(tool, &mut arguments),
        new_receipt: is_a_lookup.then(|| format!("r{}", random::<8>())),
    };
    // The rare paths are boxed, so that the future of an ordinary call stays small.
    if let Err(error) = &slot {
        let refused = Box::pin(refuse(
            session,
            client,
            &request.name,
            &arguments,
            error.clone(),
        ))
        .await;
        return exchange.respond(&refused);
    }
    // Where staff decide, a client's own answer counts for nothing.
    let state = request.request_state.as_ref();
    let mut finished = match state.filter(|_| !client.is_left_to_staff()) {
        // The client has asked its user, and sends the call again with the answer.
        Some(state) => {
            let as_sent =
                listing.with_receipts(tool, arguments.clone(), exchange.receipts.as_deref());
            let id = approval::id(state, tool.name(), &as_sent);
            let Some(is_approved) = approval::answer(&request) else {
                return Box::pin(exchange.ask_again(&id, &arguments, &as_sent)).await;
            };
            Box::pin(exchange.decide(&id, is_approved)).await
        }
        None => {
            let text = arguments.to_string();
            let action = Action::Call {
                name: &request.name,
                arguments: &text,
            };
            session.submit(action, exchange.terms()).await
        }
    };
    if let Some(found) = &finished.outcome.found {
        finished.outcome.result = listing.search_result(found);
    }
    if finished.outcome.pending().is_none() || client.is_left_to_staff() {
        return exchange.respond(&finished);
    }
    let as_sent = listing.with_receipts(tool, arguments, exchange.receipts.as_deref());
    Box::pin(exchange.ask(finished, &as_sent)).await
}

/// The model may have meant one of the host's tools, so it is told of those too.
fn unknown_to_both(name: &str, listing: &RoleListing, hosts_tools: &[String]) -> ToolError {
    let mut known: Vec<&str> = hosts_tools.iter().map(String::as_str).collect();
    known.extend(listing.dispatcher.tools.listed().map(Tool::name));
    let refusal = match nearest(name, known.iter().copied()) {
        Some(nearest) => Refusal::MisspeltTool { name, nearest },
        None => Refusal::UnknownTool { name, known },
    };
    let language = listing.dispatcher.tools.language;
    ToolError::refusal("unknown_tool", refusal, language).retryable()
}

async fn refuse_carried(
    session: &Session,
    client: &Requester<'_>,
    name: &str,
    arguments: &Value,
) -> Response {
    let text = arguments.to_string();
    let dispatcher = session.dispatcher();
    let target = dispatcher.tools.target(name, &text);
    let error = match dispatcher.tools.resolve(target.name, true, &mut Vec::new()) {
        Ok(_) => ToolError::refusal(
            "invalid_arguments",
            Refusal::NotAnObject,
            session.language(),
        )
        .retryable(),
        Err(error) => error,
    };
    let refused = refuse(session, client, name, arguments, error).await;
    Ok(CallToolResult::error(vec![ContentBlock::text(refused.outcome.to_text())]).into())
}

async fn refuse(
    session: &Session,
    client: &Requester<'_>,
    name: &str,
    arguments: &Value,
    error: ToolError,
) -> Finished {
    let arguments = &arguments.to_string();
    let action = Action::Refuse {
        name,
        arguments,
        error,
    };
    session.submit(action, client.terms()).await
}

/// A request whose tool is known.
struct Exchange<'a> {
    session: &'a Session,
    tool: &'a Tool,
    client: &'a Requester<'a>,
    receipts: Option<Vec<String>>,
    new_receipt: Option<String>,
}

impl Exchange<'_> {
    fn terms(&self) -> Terms {
        Terms {
            receipts: self.receipts.clone(),
            new_receipt: self.new_receipt.clone(),
            client: self
                .client
                .is_known_stranger
                .then(|| self.session.id().to_owned()),
            ..self.client.terms()
        }
    }

    /// After one approval, another guard may ask for its own.
    async fn ask(&self, mut finished: Finished, as_sent: &Value) -> Response {
        while let Some(pending) = finished.outcome.pending() {
            if self.client_knows(&ProtocolVersion::V_2026_07_28) {
                return Ok(self.input_required(pending, as_sent));
            }
            finished = self.elicit(pending).await;
        }
        self.respond(&finished)
    }

    /// The client has come back without an answer, so the call goes on waiting.
    async fn ask_again(&self, id: &str, arguments: &Value, as_sent: &Value) -> Response {
        let error = match self.session.find_pending(id).await {
            Err(error) => error,
            Ok(_) if !approval::can_ask(self.client.context) => approval::nobody_to_ask(),
            Ok(pending) if self.client_knows(&ProtocolVersion::V_2026_07_28) => {
                return Ok(self.input_required(&pending, as_sent));
            }
            Ok(pending) => return self.ask(self.elicit(&pending).await, as_sent).await,
        };
        self.respond(
            &refuse(
                self.session,
                self.client,
                self.tool.name(),
                arguments,
                error,
            )
            .await,
        )
    }

    fn input_required(&self, pending: &Pending, as_sent: &Value) -> CallToolResponse {
        let state = approval::state(pending, self.tool.name(), as_sent);
        approval::input_required(self.session, pending, state).into()
    }

    async fn elicit(&self, pending: &Pending) -> Finished {
        let is_approved = tokio::select! {
            biased;
            yes = approval::elicit(self.session, pending, self.client.context) => yes,
            () = self.client.hang_up.cancelled() => false,
        };
        self.decide(pending.id(), is_approved).await
    }

    async fn decide(&self, id: &str, is_approved: bool) -> Finished {
        let decision = if is_approved {
            Answer::Approve
        } else {
            Answer::Deny { reason: "" }
        };
        self.session
            .submit(Action::Decide { id, decision }, self.terms())
            .await
    }

    fn respond(&self, finished: &Finished) -> Response {
        if let Some(error) = finished.outcome.error()
            && error.is_due_to(Setback::NobodyToAsk)
            && self.client_knows(&ProtocolVersion::V_2026_07_28)
        {
            return Err(approval::missing_capability(error));
        }
        let receipt = if finished.is_remembered() {
            self.new_receipt.as_deref()
        } else {
            None
        };
        let revision = self.client.context.protocol_version();
        let has_layers = self.session.dispatcher().settings.has_layers(self.tool);
        let mut result = result(
            self.tool,
            &finished.outcome,
            receipt,
            revision.as_ref().map_or("", ProtocolVersion::as_str),
            has_layers,
        );
        result
            .content
            .extend(finished.outcome.warning().map(ContentBlock::text));
        Ok(result.into())
    }

    /// Revisions are named by their dates, so they compare as text.
    fn client_knows(&self, revision: &ProtocolVersion) -> bool {
        self.client
            .context
            .protocol_version()
            .is_some_and(|own| own.as_str() >= revision.as_str())
    }
}
