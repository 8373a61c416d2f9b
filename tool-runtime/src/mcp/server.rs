//! The settings of an MCP server.

use std::fmt::{self, Debug};
use std::sync::Arc;

use super::caller::{Caller, Request};
use crate::dispatch::Dispatcher;

type Identify = dyn Fn(&Request<'_>) -> Option<Caller> + Send + Sync;

/// The settings of an MCP server.
#[derive(Clone)]
#[must_use]
pub struct Server {
    pub(super) dispatcher: Dispatcher,
    pub(super) name: String,
    pub(super) version: String,
    pub(super) identify: Option<Arc<Identify>>,
    pub(super) has_conversations: bool,
}

impl Server {
    /// A server at which every client is one anonymous caller, who gets all the tools.
    pub fn new(dispatcher: Dispatcher) -> Self {
        Self {
            dispatcher,
            name: env!("CARGO_PKG_NAME").to_owned(),
            version: env!("CARGO_PKG_VERSION").to_owned(),
            identify: None,
            has_conversations: false,
        }
    }

    /// What clients are told of the server.
    pub fn with_name(self, name: impl Into<String>, version: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            version: version.into(),
            ..self
        }
    }

    /// Maps each request to a caller. `None` refuses it, over HTTP with 401.
    pub fn with_callers(
        self,
        identify: impl Fn(&Request<'_>) -> Option<Caller> + Send + Sync + 'static,
    ) -> Self {
        Self {
            identify: Some(Arc::new(identify)),
            ..self
        }
    }

    /// Promises that every caller [has a conversation](Caller::with_conversation). Tools then
    /// take no receipts and may have `max_calls`, and a call without a conversation is refused.
    pub fn with_conversations(self) -> Self {
        Self {
            has_conversations: true,
            ..self
        }
    }

    pub(super) fn caller_of(&self, request: &Request<'_>) -> Option<Caller> {
        // Over HTTP the host has been asked already, so that a stranger could get a 401.
        #[cfg(feature = "mcp-http")]
        if let Some(super::caller::Identified(caller)) = request.extension() {
            return Some(caller.clone());
        }
        match &self.identify {
            Some(identify) => identify(request),
            None => Some(Caller::new("anonymous")),
        }
    }
}

impl Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server")
            .field("name", &self.name)
            .field("dispatcher", &self.dispatcher)
            .finish_non_exhaustive()
    }
}
