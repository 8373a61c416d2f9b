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

use std::fmt::{self, Display};
use std::time::Duration;

pub use self::conversation::Agent;
pub use self::endpoint::Endpoint;
use crate::dispatch::{Call, Outcome, Pending};
use crate::provider::{Finish, Note};

/// Why the loop handed control back.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// The model answered.
    Answer(String),
    /// A call waits for [`Agent::approve`] or [`Agent::deny`].
    Approval(Pending),
    /// The steps for one message are used up. [`Agent::resume`] grants as many again.
    StepLimit,
    /// The model made this call a second time, with no success between, and got the same error.
    Repeating(Call),
    /// The reply was cut off or discarded, so none of its calls ran.
    Incomplete(Finish),
    /// The model answered in words twice where it had to call the first tool, or made a call where it had to answer.
    IgnoredChoice(String),
}

/// What happens inside the loop, as it happens.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A tool is not exported as strict.
    Note(&'a Note),
    /// The choice was sent as auto, with this instruction.
    Downgraded(&'a str),
    /// A request failed, and is sent again after this wait.
    Retrying(Duration),
    /// The model said this beside its calls.
    Said(&'a str),
    /// The model made this call.
    Called(&'a Call),
    /// This came of a call.
    Finished(&'a Call, &'a Outcome),
}

/// A request that failed, or a loop that cannot start. It never holds the API key.
#[derive(Clone, Debug)]
pub struct AgentError {
    message: String,
    status: Option<u16>,
}

impl AgentError {
    pub(crate) fn new(message: impl Display) -> Self {
        Self {
            message: message.to_string(),
            status: None,
        }
    }

    /// The HTTP status, if the server answered with an error.
    pub fn status(&self) -> Option<u16> {
        self.status
    }
}

impl Display for AgentError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for AgentError {}
