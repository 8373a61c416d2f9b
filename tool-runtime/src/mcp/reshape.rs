//! Rewrites a call whose arguments are no object, but can mean only one.
//!
//! Go's clients send `null` for none, and some pass on the model's text as a string. rmcp refuses
//! both before a handler sees them.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::handler::Handler;
use crate::arguments::unwrapped;

#[derive(Deserialize)]
struct RawRequest<'a> {
    #[serde(borrow)]
    method: Cow<'a, str>,
    #[serde(borrow)]
    params: Params<'a>,
}

#[derive(Deserialize)]
struct Params<'a> {
    #[serde(borrow)]
    arguments: &'a RawValue,
}

/// Whether the message's only `arguments` is an object. Nearly every call is so, and searching is
/// much quicker than parsing.
pub(super) fn looks_well_shaped(message: &[u8]) -> bool {
    const KEY: &[u8] = br#""arguments""#;
    let mut places = memchr::memmem::find_iter(message, KEY);
    let is_an_object = |place: usize| message[place + KEY.len()..].starts_with(b":{");
    places.next().is_some_and(is_an_object) && places.next().is_none()
}

impl Handler {
    /// The message with an object for its arguments, or `None` if it is to stay as it is.
    pub(super) fn reshape(&self, message: &[u8]) -> Option<Vec<u8>> {
        if looks_well_shaped(message) {
            return None;
        }
        let request: RawRequest<'_> = serde_json::from_slice(message).ok()?;
        let text = request.params.arguments.get();
        if request.method != "tools/call" || text.starts_with('{') {
            return None;
        }
        let arguments = unwrapped(text, &self.offer().dispatcher.settings.arguments)?;
        let mut whole: Value = serde_json::from_slice(message).ok()?;
        *whole.pointer_mut("/params/arguments")? = serde_json::from_str(&arguments).ok()?;
        Some(format!("{whole}\n").into_bytes())
    }
}
