//! One catalog on every model API, with no I/O: definitions, tool choice, calls and results.
//!
//! ```
//! use tool_runtime::provider::{Api, Choice, Provider};
//! use tool_runtime::serde_json::json;
//! # use tool_runtime::{catalog, tool};
//! # /// Tells the time.
//! # #[tool] fn now() -> &'static str { "12:00" }
//! # pollster::block_on(async {
//! # let catalog = catalog![now]?;
//! # let session = catalog.bind(()).session();
//!
//! let api = Api::Anthropic;
//! let provider = Provider::new(api).with_model("claude-opus-5");
//! let turn = provider.turn(&catalog, Choice::Auto)?;
//! let mut messages = vec![api.user_message("What time is it?")];
//! let mut request = json!({"model": "claude-opus-5", "max_tokens": 1024, "messages": messages});
//! turn.apply(&mut request);
//!
//! // Send the request with any HTTP client.
//! let body = r#"{
//!     "stop_reason": "tool_use",
//!     "content": [{"type": "tool_use", "id": "1", "name": "now", "input": {}}]
//! }"#;
//!
//! let reply = api.read(body)?;
//! let outcomes = turn.run(&session, reply.calls()).await;
//! messages.extend_from_slice(reply.history());
//! messages.extend(provider.results(reply.calls(), &outcomes));
//! assert_eq!(messages[2]["content"][0]["content"], "12:00");
//! # Ok::<(), Box<dyn std::error::Error>>(()) }).unwrap();
//! ```

mod api;
mod cache;
mod choice;
mod export;
pub(crate) mod facts;
mod markdown;
pub(crate) mod mcp;
mod quirk;
mod reply;
mod root;
mod settings;
#[cfg(feature = "stream")]
mod stream;
mod strict;
mod turn;
mod usage;
mod view;
pub(crate) mod wire;

pub use self::api::Api;
pub use self::cache::ToolCache;
pub use self::choice::Choice;
pub use self::export::{Export, Note};
pub use self::markdown::to_markdown;
pub use self::mcp::to_mcp;
pub use self::quirk::Quirk;
#[cfg(feature = "agent")]
pub(crate) use self::quirk::Quirks;
pub(crate) use self::reply::Rejected;
pub use self::reply::{Finish, Reply, ReplyError, ReplyErrorKind};
pub use self::settings::Provider;
#[cfg(feature = "stream")]
pub use self::stream::{Delta, Stream};
pub use self::turn::Turn;
pub use self::usage::Usage;
