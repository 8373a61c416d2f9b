//! Makes a case's calls with this library, to see what it answers.

use anyhow::{Result, bail, ensure};
use serde_json::json;
use tool_runtime::Dispatcher;
use tool_runtime::agent::{Conversation, Step};
use tool_runtime::provider::{Api, Provider, Quirk, Reply, Turn};

use crate::case::{Answers, Call, Case};

pub(crate) async fn answers(dispatcher: &Dispatcher, case: &Case) -> Result<Answers> {
    let session = dispatcher.session();
    let mut results = Vec::new();
    for call in &case.earlier {
        let outcome = session.call(&call.name, &call.text()).await;
        ensure!(outcome.is_ok(), "{}: {}", case.id, outcome.to_text());
        results.push(outcome.to_text());
    }
    let outcome = session.call(&case.wrong.name, &case.wrong.text()).await;
    ensure!(!outcome.is_ok(), "{}: the wrong call ran", case.id);
    let error = outcome.to_text();
    Ok(Answers { results, error })
}

/// What a loop that steers says after the wrong call, to a server that ignores a named tool choice.
pub(crate) async fn steering_instruction(
    dispatcher: &Dispatcher,
    case: &Case,
) -> Result<Option<String>> {
    let provider = Provider::new(Api::OpenAiChat).with_quirk(Quirk::NoForcedChoice, true);
    let mut conversation = Conversation::new(provider, dispatcher.session()).with_steering(true);
    conversation.say(&case.request).await;
    for call in case.earlier.iter().chain([&case.wrong]) {
        next_turn(&mut conversation).await?;
        conversation.receive(&reply_with(call)?).await?;
    }
    Ok(next_turn(&mut conversation).await?.instruction())
}

async fn next_turn(conversation: &mut Conversation) -> Result<Turn> {
    match conversation.step().await? {
        Step::Ask(turn) => Ok(turn),
        other => bail!("the loop asks for no reply: {other:?}"),
    }
}

fn reply_with(call: &Call) -> Result<Reply> {
    let function = json!({"name": call.name, "arguments": call.text()});
    let message = json!({"tool_calls": [{"id": "1", "type": "function", "function": function}]});
    let body = json!({"choices": [{"finish_reason": "tool_calls", "message": message}]});
    Ok(Api::OpenAiChat.read(&body.to_string())?)
}
