//! Calls a tool of the merged rmcp server. It has none of our guards, but it shares the server's
//! bounds, its audit log and its grace.

use rmcp::model::{CallToolRequestParams, CallToolResponse};

use super::caller::Caller;
use super::handler::Handler;
use super::host::{McpResult, ServerContext};
use super::listing::RoleListing;
use super::result::refused;
use super::throttle::overloaded;
use crate::dispatch::CallElsewhere;
use crate::error::{INTERNAL, TOOL_ERROR, ToolError};

impl Handler {
    pub(super) async fn call_the_host(
        &self,
        caller: &Caller,
        listing: &RoleListing,
        request: CallToolRequestParams,
        context: ServerContext,
    ) -> McpResult<CallToolResponse> {
        // The host's tools need no conversation, so a request without one gets a session of its own.
        let session = self
            .session(caller, listing, context.extensions.get())
            .unwrap_or_else(|_| listing.dispatcher.for_caller(&caller.id).session());
        let name = request.name.clone();
        let mut record = session.note_a_call_elsewhere(&name);

        // It is held until the line is written, so that a server which stops waits for that.
        let pass = self.gate.enter();
        let answer = match pass {
            Some(_) => self.run(caller, request, context, &mut record).await,
            None => Err(overloaded()),
        };
        match answer {
            Ok(response) => {
                record.close(code_of(&response)).await;
                response
            }
            Err(refusal) => {
                record.close(refusal.code()).await;
                let form = listing.dispatcher.settings.error_form;
                Ok(refused(refusal, session.language(), form).into())
            }
        }
    }

    /// The outer error is ours, and means that the host was not called.
    async fn run(
        &self,
        caller: &Caller,
        request: CallToolRequestParams,
        context: ServerContext,
        record: &mut CallElsewhere<'_>,
    ) -> Result<McpResult<CallToolResponse>, ToolError> {
        let _slot = self.built.throttle.enter(self.name_of(caller))?;
        let tool = self.host().tool(&request.name);
        let hints = tool.and_then(|tool| tool.annotations).unwrap_or_default();
        if hints.read_only_hint != Some(true) {
            record.announce_a_write().await?;
        }
        let cancellation = context.ct.clone();
        let mut call = self.host().call_tool(request, context);
        tokio::select! {
            response = &mut call => return Ok(response),
            () = self.gate.cut().cancelled() => cancellation.cancel(),
        }
        Ok(call.await)
    }
}

fn code_of(response: &McpResult<CallToolResponse>) -> &'static str {
    match response {
        Ok(CallToolResponse::Complete(result)) if result.is_error == Some(true) => TOOL_ERROR,
        Ok(CallToolResponse::Complete(_)) => "ok",
        // The host has asked its client for input, or has begun a task.
        Ok(_) => "unfinished",
        Err(_) => INTERNAL,
    }
}
