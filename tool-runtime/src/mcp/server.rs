//! The settings of an MCP server.

use std::fmt::{self, Debug};
use std::sync::Arc;
use std::time::Duration;

use super::caller::{Caller, Request};
use super::throttle::Rate;
use crate::dispatch::Dispatcher;
use crate::token::random;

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
    /// The key of the conversation, if there is only one.
    pub(super) only_conversation: Option<String>,
    pub(super) rate: Option<Rate>,
    pub(super) max_in_flight: usize,
    pub(super) grace: Duration,
}

impl Server {
    /// A server at which every client is a stranger, who gets all the tools.
    pub fn new(dispatcher: Dispatcher) -> Self {
        Self {
            dispatcher: dispatcher.with_default_pool(),
            name: env!("CARGO_PKG_NAME").to_owned(),
            version: env!("CARGO_PKG_VERSION").to_owned(),
            identify: None,
            has_conversations: false,
            only_conversation: None,
            rate: None,
            max_in_flight: 4096,
            grace: Duration::from_secs(10),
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
    /// take no receipts and may have any limit, and a call without a conversation is refused.
    pub fn with_conversations(self) -> Self {
        Self {
            has_conversations: true,
            ..self
        }
    }

    /// Declares that this process serves one conversation, as it does when a desktop client starts
    /// it for each chat. Tools then take no receipts, and may have any limit.
    ///
    /// Such a server refuses to serve over HTTP, where anyone could join that conversation.
    pub fn with_one_conversation(self) -> Self {
        Self {
            only_conversation: Some(random::<16>()),
            ..self
        }
    }

    /// Lets each caller make `calls` at once, and gives them back evenly over `period`. A call
    /// beyond that is refused with `rate_limited`, which says when to try again.
    ///
    /// By default each [named caller](Self::with_callers) has 60,000 a minute. All strangers
    /// together count as one caller, who has 600,000 a minute by default.
    pub fn with_rate_limit(self, calls: u32, period: Duration) -> Self {
        Self {
            rate: Some(Rate { calls, period }),
            ..self
        }
    }

    /// The most calls that run at once, of which one named caller gets three quarters. A call
    /// beyond that is refused with `overloaded`. 4,096 by default.
    pub fn with_max_calls_in_flight(self, calls: usize) -> Self {
        Self {
            max_in_flight: calls,
            ..self
        }
    }

    /// How long running calls get to finish when the server stops. Ten seconds by default.
    pub fn with_grace(self, grace: Duration) -> Self {
        Self { grace, ..self }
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
