//! A model's response, whichever API it came from.

use std::fmt::{self, Debug};

use serde_json::Value;

use crate::cause::Cause;
use crate::dispatch::Call;

/// A model's whole response. Streams must be put together first.
#[derive(Clone)]
pub struct Reply {
    text: String,
    calls: Vec<Call>,
    finish: Finish,
    history: Vec<Value>,
}

/// Leaves out the history, which holds the calls' arguments.
impl Debug for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reply")
            .field("text", &self.text)
            .field("calls", &self.calls)
            .field("finish", &self.finish)
            .finish_non_exhaustive()
    }
}

/// How a reply ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Finish {
    /// The model finished.
    Complete,
    /// It ran into a token limit.
    CutOff,
    /// The provider refused, filtered, paused or discarded it, for this reason. Any reason that is
    /// not known to mean success counts.
    Other(String),
}

impl Reply {
    /// What the model said, without its thinking.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The calls to run. There are none unless the reply is [complete](Finish::Complete).
    pub fn calls(&self) -> &[Call] {
        &self.calls
    }

    /// How it ended.
    pub fn finish(&self) -> &Finish {
        &self.finish
    }

    /// The items to add to the conversation, with thinking and signatures as they came. There are
    /// none unless the reply is complete, since every call in a history needs a result.
    pub fn history(&self) -> &[Value] {
        &self.history
    }

    pub(super) fn complete(text: String, calls: Vec<Call>, history: Vec<Value>) -> Self {
        Self {
            text,
            calls,
            finish: Finish::Complete,
            history,
        }
    }

    pub(crate) fn incomplete(text: String, finish: Finish) -> Self {
        Self {
            text,
            calls: Vec::new(),
            finish,
            history: Vec::new(),
        }
    }
}

/// A response that is not a reply of the API.
#[derive(Clone, Debug, thiserror::Error)]
#[error("the response cannot be read: {reason}")]
pub struct ReplyError {
    kind: ReplyErrorKind,
    reason: String,
    source: Option<Cause>,
}

/// The kinds of [`ReplyError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ReplyErrorKind {
    /// The body is not JSON, or is nested too deeply.
    InvalidJson,
    /// The body is the API's error object.
    ErrorResponse,
    /// The body lacks a part that every reply of the API has.
    Malformed,
}

impl ReplyError {
    pub(super) fn new(kind: ReplyErrorKind, reason: impl Into<String>) -> Self {
        Self {
            kind,
            reason: reason.into(),
            source: None,
        }
    }

    pub(super) fn invalid_json(reason: String, source: serde_json::Error) -> Self {
        Self {
            kind: ReplyErrorKind::InvalidJson,
            reason,
            source: Some(Cause::new(source)),
        }
    }

    /// What is wrong with the response.
    pub fn kind(&self) -> ReplyErrorKind {
        self.kind
    }

    /// Servers quote a wrong key back.
    #[cfg(feature = "agent")]
    pub(crate) fn with_reason(self, change: impl FnOnce(&str) -> String) -> Self {
        Self {
            reason: change(&self.reason),
            ..self
        }
    }
}
