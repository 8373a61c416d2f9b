//! A small loop: ask the model, run its calls, send the results, until it answers. It needs tokio.
//!
//! ```no_run
//! use tool_runtime::agent::{Agent, Endpoint, Stop};
//! use tool_runtime::provider::{Api, Provider};
//! # async fn run(session: tool_runtime::Session) -> Result<(), Box<dyn std::error::Error>> {
//!
//! let provider = Provider::new(Api::Anthropic).with_model("claude-opus-5");
//! let endpoint = Endpoint::new(provider)?.with_key(std::env::var("ANTHROPIC_API_KEY")?);
//! let mut agent = Agent::new(endpoint, session).with_system("You work at a help desk.");
//!
//! let mut stop = agent.send("Please cancel my order.").await?;
//! while let Stop::Approval(pending) = stop {
//!     println!("approving {} {}", pending.tool(), pending.arguments());
//!     stop = agent.approve().await?;
//! }
//! # Ok(()) }
//! ```

mod conversation;
mod endpoint;
mod error;
mod event;
mod saved;
mod transcript;

pub use self::conversation::Agent;
pub use self::endpoint::Endpoint;
pub use self::error::{AgentError, AgentErrorKind};
pub use self::event::{Event, Stop};
