//! From the body of a response to a reply.

use super::interface::Wire;
use super::response::At;
use crate::json::{self, ReadError};
use crate::provider::reply::{Finish, Reply, ReplyError, ReplyErrorKind};
use crate::text::shorten;

/// Below serde_json's own limit, so that the history fits into the next request.
const MAX_DEPTH: usize = 120;

pub(in crate::provider) fn read(wire: &dyn Wire, body: &str) -> Result<Reply, ReplyError> {
    let json = json::read(body, MAX_DEPTH).map_err(|error| match error {
        ReadError::TooDeep => {
            ReplyError::new(ReplyErrorKind::InvalidJson, "it is nested too deeply")
        }
        ReadError::Syntax(error) => {
            ReplyError::invalid_json(format!("it is not JSON ({error})"), error)
        }
    })?;
    let response = At(&json);
    if response.get("error").exists() {
        let error = response.get("error").0.to_string();
        return Err(ReplyError::new(
            ReplyErrorKind::ErrorResponse,
            shorten(&error, 500),
        ));
    }
    let Some(stop_reason) = wire.stop_reason(response) else {
        let api = wire.name();
        let reason = format!("it does not say why the model stopped, as a reply of {api} does");
        return Err(ReplyError::new(ReplyErrorKind::Malformed, reason));
    };
    let text = wire.text(response);
    match finish(stop_reason) {
        Finish::Complete => Ok(Reply::complete(
            text,
            wire.calls(response)?,
            wire.history(response)?,
        )),
        other => Ok(Reply::incomplete(text, other)),
    }
}

/// One list serves all APIs, since gateways pass on the word of the model behind them.
fn finish(stop_reason: &str) -> Finish {
    const COMPLETE: &[&str] = &[
        "end_turn",
        "tool_use",
        "stop_sequence",
        "stop",
        "tool_calls",
        "STOP",
        "completed",
        "requires_action",
    ];
    const CUT_OFF: &[&str] = &[
        "max_tokens",
        "MAX_TOKENS",
        "length",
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
