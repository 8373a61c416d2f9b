//! Serves a dispatcher over MCP, on rmcp 3. Every revision up to 2026-07-28 works.
//!
//! ```no_run
//! use tool_runtime::mcp::Server;
//! # async fn run(dispatcher: tool_runtime::Dispatcher) -> Result<(), Box<dyn std::error::Error>> {
//!
//! Server::new(dispatcher).with_name("support", "1.0.0").build()?.serve_stdio().await?;
//! # Ok(()) }
//! ```
//!
//! A connection is not a conversation. Unless the host [names conversations](Server::with_conversations),
//! a lookup's result carries a receipt, which the tool that requires it takes as an argument.

mod approval;
mod caller;
mod handler;
#[cfg(feature = "mcp-http")]
mod http;
mod listing;
mod result;
mod stdio;

use std::collections::HashMap;
use std::fmt::{self, Debug};
use std::sync::Arc;

pub use self::caller::{Caller, Request};
pub use self::handler::Handler;
#[cfg(feature = "mcp-http")]
pub use self::http::HttpOptions;
use self::listing::Listing;
use crate::catalog::CatalogError;
use crate::dispatch::Dispatcher;

type Identify = dyn Fn(&Request<'_>) -> Option<Caller> + Send + Sync;

/// The settings of an MCP server.
#[derive(Clone)]
#[must_use]
pub struct Server {
    dispatcher: Dispatcher,
    name: String,
    version: String,
    identify: Option<Arc<Identify>>,
    has_conversations: bool,
}

impl Server {
    /// A server at which every client is one anonymous caller, who gets all the dispatcher's tools.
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

    /// Promises that every caller [has a conversation](Caller::with_conversation). Tools then take no
    /// receipts and may have `max_calls`, and a call without a conversation is refused.
    pub fn with_conversations(self) -> Self {
        Self {
            has_conversations: true,
            ..self
        }
    }

    /// The handler.
    ///
    /// # Errors
    /// If a guard cannot be enforced with these settings.
    pub fn build(self) -> Result<Handler, CatalogError> {
        if self.has_conversations && self.identify.is_none() {
            return Err(CatalogError::new(
                "`with_conversations` needs `with_callers`, which names each request's conversation",
            ));
        }
        let listing = |dispatcher: Dispatcher| Listing::new(dispatcher, !self.has_conversations);
        let mut listings = HashMap::from([(None, listing(self.dispatcher.clone())?)]);
        for (role, _) in &self.dispatcher.tools.roles {
            listings.insert(Some(role.clone()), listing(self.dispatcher.role(role)?)?);
        }
        Ok(Handler::new(self, listings))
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
