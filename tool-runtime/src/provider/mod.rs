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
//! let turn = Provider::new(api).turn(&catalog, Choice::Auto)?;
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
//! messages.extend(api.results(reply.calls(), &outcomes));
//! assert_eq!(messages[2]["content"][0]["content"], "12:00");
//! # Ok::<(), Box<dyn std::error::Error>>(()) }).unwrap();
//! ```

mod api;
mod choice;
mod export;
mod facts;
mod markdown;
pub(crate) mod mcp;
mod reply;
mod root;
mod settings;
mod strict;
mod turn;
mod view;
pub(crate) mod wire;

pub use self::api::Api;
pub use self::choice::Choice;
pub use self::export::{Export, Note};
pub use self::markdown::to_markdown;
pub use self::mcp::to_mcp;
pub use self::reply::{Finish, Reply, ReplyError, ReplyErrorKind};
pub use self::settings::Provider;
pub use self::turn::Turn;
