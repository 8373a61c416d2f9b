//! A call's result as a record of `once_per` or a saved agent holds it.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::as_sent::AsSent;
use crate::output::{Content, Output, Repr};

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum SavedOutput {
    Text(String),
    /// As text, so that every digit stays.
    Json(String),
    Content(Vec<Value>),
    /// A result in MCP, which a client gets whole.
    Sent {
        for_a_model: Box<Self>,
        result: Value,
    },
}

impl SavedOutput {
    pub(crate) fn of(output: &Output) -> Self {
        let for_a_model = match output.repr() {
            Repr::Text(text) => Self::Text(text.clone()),
            Repr::Json(raw) => Self::Json(raw.get().to_owned()),
            Repr::Content(parts) => Self::Content(parts.iter().map(Content::to_json).collect()),
        };
        match output.as_sent() {
            Some(sent) => Self::Sent {
                for_a_model: Box::new(for_a_model),
                result: sent.result.clone(),
            },
            None => for_a_model,
        }
    }

    pub(crate) fn into_output(self) -> Option<Output> {
        match self {
            Self::Text(text) => Some(text.into()),
            Self::Json(text) => Output::json(&RawValue::from_string(text).ok()?).ok(),
            Self::Sent {
                for_a_model,
                result,
            } => Some(for_a_model.into_output()?.sent_as(AsSent::new(result))),
            Self::Content(blocks) => {
                let parts: Option<Vec<Content>> = blocks.iter().map(Content::from_json).collect();
                parts.map(Output::from)
            }
        }
    }
}
