//! From the body of a response to a reply.

use super::interface::Wire;
use super::replay::arguments_as_an_object;
use super::response::{At, call};
use crate::dispatch::Call;
use crate::json::{self, Json, ReadError};
use crate::provider::reply::{Finish, Rejected, Reply, ReplyError, ReplyErrorKind};
use crate::provider::usage::Usage;
use crate::util::text::shorten;
use crate::util::token::random;

/// Below serde_json's own limit, so that the history fits into the next request.
const MAX_DEPTH: usize = 120;

pub(in crate::provider) fn read(wire: &dyn Wire, body: &str) -> Result<Reply, ReplyError> {
    reply_in(wire, At(&parse(body)?))
}

pub(in crate::provider) fn parse(text: &str) -> Result<Json<'_>, ReplyError> {
    json::read(text, MAX_DEPTH).map_err(|error| match error {
        ReadError::TooDeep => {
            ReplyError::new(ReplyErrorKind::InvalidJson, "it is nested too deeply")
        }
        ReadError::Syntax(error) => {
            ReplyError::invalid_json(format!("it is not JSON ({error})"), error)
        }
    })
}

pub(in crate::provider) fn reply_in(
    wire: &dyn Wire,
    response: At<'_>,
) -> Result<Reply, ReplyError> {
    let error = wire.error(response);
    if error.exists() {
        return of_an_error(wire, error);
    }
    let Some(stop_reason) = wire.stop_reason(response) else {
        let api = wire.name();
        let reason = format!("it does not say why the model stopped, as a reply of {api} does");
        return Err(ReplyError::new(ReplyErrorKind::Malformed, reason));
    };
    let mut reply = Reply::new(
        wire.text(response),
        finish(stop_reason),
        wire.usage(response),
    );
    if reply.finish == Finish::Complete {
        reply.calls = wire.calls(response)?;
        reply.history = wire.history(response)?;
    } else if stop_reason == "pause_turn" && wire.calls(response)?.is_empty() {
        reply.history = wire.history(response)?;
    } else if matches!(
        stop_reason,
        "MALFORMED_FUNCTION_CALL" | "malformed_tool_use"
    ) {
        reply.rejected = Some(Rejected::Unreadable);
    }
    Ok(reply)
}

/// Groq and Ollama answer with an error where only the model's call is at fault.
pub(in crate::provider) fn of_an_error(
    wire: &dyn Wire,
    error: At<'_>,
) -> Result<Reply, ReplyError> {
    let message = error.word().unwrap_or(error.get("message").text());
    if error.get("code").text() != "tool_use_failed"
        && !message.starts_with("error parsing tool call")
    {
        return Err(ReplyError::of_the_api(error.0));
    }
    let finish = Finish::Other("tool_use_failed".to_owned());
    let mut reply = Reply::new(String::new(), finish, Usage::default());
    reply.rejected = Some(match call_in(error.get("failed_generation").text()) {
        Some(call) => {
            let mut arguments = call.arguments.as_str().into();
            arguments_as_an_object(&mut arguments);
            let item = wire.made_call(&call.id, &call.name, &arguments);
            Rejected::Call { call, item }
        }
        None => Rejected::Unreadable,
    });
    Ok(reply)
}

fn call_in(generated: &str) -> Option<Call> {
    let json = parse(generated).ok()?;
    let generated = At(&json);
    let id = Json::String(format!("call_{}", random::<6>()).into());
    call(At(&id), generated.get("name"), generated.get("arguments")).ok()
}

/// One list serves all APIs, since gateways pass on the word of the model behind them.
pub(in crate::provider) fn finish(stop_reason: &str) -> Finish {
    const COMPLETE: &[&str] = &[
        "end_turn",
        "tool_use",
        "stop_sequence",
        "stop",
        "tool_calls",
        "STOP",
        "completed",
        "requires_action",
        "eos",
        "eos_token",
    ];
    const CUT_OFF: &[&str] = &[
        "max_tokens",
        "MAX_TOKENS",
        "length",
        "model_length",
        "max_output_tokens",
        "incomplete",
        "model_context_window_exceeded",
    ];
    if COMPLETE.contains(&stop_reason) {
        Finish::Complete
    } else if CUT_OFF.contains(&stop_reason) {
        Finish::CutOff
    } else {
        Finish::Other(shorten(stop_reason, 100).into_owned())
    }
}
