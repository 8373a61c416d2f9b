//! The shop's tools in a loop on genai.

use std::error::Error;

use frameworks::{Options, shop, user_approves};
use genai::adapter::AdapterKind;
use genai::chat::{ChatMessage, ChatRequest, StopReason, Tool, ToolResponse};
use genai::resolver::{AuthData, Endpoint};
use genai::{Client, ModelIden, ServiceTarget};
use tool_runtime::{Call, Outcome, Session};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let options = Options::read()?;
    let client = Client::new()?;
    let target = ServiceTarget {
        endpoint: Endpoint::from_owned(format!("{}/", options.base_url)),
        auth: AuthData::from_single(options.key),
        model: ModelIden::new(AdapterKind::OpenAI, options.model),
    };

    let dispatcher = shop()?.bind(()).with_blocking(tokio::task::spawn_blocking);
    let session = dispatcher.session();
    let mut request = ChatRequest::from_user(options.prompt);
    for tool in dispatcher.tools() {
        let definition = Tool::new(tool.name())
            .with_description(tool.description())
            .with_schema(tool.input_schema().to_json());
        request = request.append_tool(definition);
    }

    for _ in 0..16 {
        let reply = client
            .exec_chat(target.clone(), request.clone(), None)
            .await?;
        if let Some(StopReason::MaxTokens(_) | StopReason::ContentFilter(_)) = reply.stop_reason {
            return Err("the reply was cut off".into());
        }
        let mut calls = Vec::new();
        for call in reply.tool_calls() {
            let arguments = call.fn_arguments.to_string();
            calls.push(Call::new(&call.call_id, &call.fn_name, arguments));
        }
        if calls.is_empty() {
            println!("{}", reply.texts().concat());
            return Ok(());
        }

        request = request.append_message(ChatMessage::assistant(reply.content));
        let outcomes = session.batch(&calls).await;
        let mut responses = Vec::new();
        for (call, outcome) in calls.iter().zip(outcomes) {
            let text = decide(&session, outcome).await.to_text();
            responses.push(ToolResponse::new(&call.id, text).with_fn_name(&call.name));
        }
        request = request.append_message(responses);
    }
    Err("the model gave no answer in 16 replies".into())
}

async fn decide(session: &Session, mut outcome: Outcome) -> Outcome {
    while let Some(pending) = outcome.pending() {
        outcome = if user_approves(pending) {
            session.approve(pending.id()).await
        } else {
            session.deny(pending.id(), "The user said no.").await
        };
    }
    outcome
}
