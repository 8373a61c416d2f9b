//! Hides sensitive arguments from audit lines, and from the people who are shown a call.

use super::dispatcher::Dispatcher;
use crate::json::{self, Json};

const REDACTED: &str = "[redacted]";

pub(super) enum Redacted<'a> {
    /// The tool has no sensitive parameter.
    Nothing,
    Keys {
        rest: Json<'a>,
        hidden: Vec<String>,
    },
    /// The secrets cannot be told from the rest.
    Everything,
}

pub(super) fn redact<'a>(
    dispatcher: &Dispatcher,
    name: &str,
    text: &'a str,
    max_depth: usize,
) -> Redacted<'a> {
    let Some(entry) = dispatcher.tools.meant(name) else {
        // A secret sent to a misspelt name, or to a tool of another role, is still a secret.
        return if dispatcher.settings.has_secrets {
            Redacted::Everything
        } else {
            Redacted::Nothing
        };
    };
    if !entry.tool.has_secrets() {
        return Redacted::Nothing;
    }
    let Ok(Json::Object(mut entries)) = json::read(text, max_depth) else {
        return Redacted::Everything;
    };
    let mut hidden = Vec::new();
    for (key, value) in &mut entries {
        if entry.tool.input.may_be_secret(key) {
            *value = Json::String(REDACTED.into());
            hidden.push(key.to_string());
        }
    }
    Redacted::Keys {
        rest: Json::Object(entries),
        hidden,
    }
}

/// Arguments as a person may be shown them: whole, but for secrets and control characters.
#[cfg(any(feature = "mcp", feature = "cli"))]
pub(crate) fn shown(dispatcher: &Dispatcher, name: &str, text: &str) -> String {
    let text = match redact(dispatcher, name, text, json::MAX_DEPTH) {
        Redacted::Nothing => text.to_owned(),
        Redacted::Keys { rest, .. } => rest.to_string(),
        Redacted::Everything => REDACTED.to_owned(),
    };
    crate::util::text::on_one_line(&text)
}
