//! Why the loop cannot go on.

use std::error::Error;

use crate::util::cause::Cause;

/// A request that failed, or a loop that cannot start. Neither it nor its source holds the API key.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct AgentError {
    kind: AgentErrorKind,
    message: String,
    status: Option<u16>,
    source: Option<Cause>,
}

/// The kinds of [`AgentError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AgentErrorKind {
    /// No request can be made with this model, API, key, catalog or tool choice.
    Configuration,
    /// The server could not be reached, or the connection failed.
    Connection,
    /// The request took longer than its timeout, or its stream fell silent.
    Timeout,
    /// The server answered with an error. [`AgentError::status`] has its status.
    Status,
    /// The server's answer is not a reply of the API.
    InvalidReply,
    /// No call waits for approval, or no request for a reply.
    NothingPending,
    /// The text is no saved agent that this release reads, or its session cannot be restored.
    NotRestored,
    /// The session was cancelled before a request, or while its reply was streaming.
    Cancelled,
}

impl AgentError {
    pub(super) fn new(kind: AgentErrorKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
            status: None,
            source: None,
        }
    }

    /// An error that says what `source` says.
    pub(super) fn from_source(
        kind: AgentErrorKind,
        source: impl Error + Send + Sync + 'static,
    ) -> Self {
        Self::new(kind, source.to_string()).caused_by(source)
    }

    #[cfg(feature = "agent")]
    pub(super) fn of_status(status: u16, message: String) -> Self {
        Self {
            status: Some(status),
            ..Self::new(AgentErrorKind::Status, message)
        }
    }

    pub(super) fn caused_by(self, source: impl Error + Send + Sync + 'static) -> Self {
        Self {
            source: Some(Cause::new(source)),
            ..self
        }
    }

    /// What kind of failure it is.
    pub fn kind(&self) -> AgentErrorKind {
        self.kind
    }

    /// The HTTP status, if the server answered with an error.
    pub fn status(&self) -> Option<u16> {
        self.status
    }
}
