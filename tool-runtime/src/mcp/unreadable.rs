//! Finds the id and the call in a request that rmcp cannot read.
//!
//! A model may write half of a surrogate pair, `1e999`, or arguments that are nested too deeply.
//! rmcp cannot tell whom to answer then, but a reader that leaves the values as text can. A model
//! may also send a list or a number for its arguments.

use std::borrow::Cow;

use rmcp::model::RequestId;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

pub(super) struct Unreadable {
    pub id: RequestId,
    /// `None` if it is JSON, and its arguments are no object.
    pub cause: Option<serde_json::Error>,
    pub call: Option<UnreadableCall>,
}

pub(super) struct UnreadableCall {
    pub name: String,
    pub arguments: String,
}

#[derive(Deserialize)]
struct Envelope<'a> {
    id: RequestId,
    method: Cow<'a, str>,
    #[serde(borrow)]
    params: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct UnreadableParams<'a> {
    name: String,
    #[serde(borrow)]
    arguments: Option<&'a RawValue>,
}

impl Unreadable {
    /// `None` if the message can be read, or is no request even at a glance.
    pub(super) fn of(message: &[u8]) -> Option<Self> {
        let cause = match serde_json::from_slice::<Value>(message) {
            Ok(readable) if has_misshapen_arguments(&readable) => None,
            Ok(_) => return None,
            Err(cause) => Some(cause),
        };
        let text = String::from_utf8_lossy(message);
        // rmcp reads past a byte order mark, so such a request is not ours to answer.
        let envelope: Envelope<'_> = serde_json::from_str(&text).ok()?;
        let mut call = None;
        if envelope.method == "tools/call"
            && let Some(params) = envelope.params
            && let Ok(params) = serde_json::from_str::<UnreadableParams<'_>>(params.get())
        {
            call = Some(UnreadableCall {
                name: params.name,
                arguments: params.arguments.map_or("", RawValue::get).to_owned(),
            });
        }
        Some(Self {
            id: envelope.id,
            cause,
            call,
        })
    }
}

fn has_misshapen_arguments(request: &Value) -> bool {
    let arguments = &request["params"]["arguments"];
    request["method"] == "tools/call" && !arguments.is_object() && !arguments.is_null()
}
