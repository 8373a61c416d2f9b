//! A call that waits for a person. It waits in the store, not in a future.

use std::fmt::{self, Debug};

use serde::{Deserialize, Serialize};

use crate::error::ToolError;
use crate::json::{self, MAX_DEPTH};
use crate::messages::{Language, Refusal, Setback};
use crate::store::{Parcel, StoreError, StoreErrorKind, old_formats};
use crate::util::token::digest;

/// A call that has passed every other guard and waits for
/// [`Session::approve`](crate::Session::approve) or [`Session::deny`](crate::Session::deny).
///
/// ```
/// use tool_runtime::{catalog, tool};
///
/// /// Closes the account.
/// #[tool(destructive, approval)]
/// fn close_account() -> &'static str {
///     "Closed."
/// }
///
/// # pollster::block_on(async {
/// let session = catalog![close_account]?.bind(()).session();
/// let waiting = session.call("close_account", "{}").await;
/// let pending = waiting.pending().unwrap();
/// assert_eq!(pending.tool(), "close_account");
///
/// // A person has seen the call and agreed.
/// let outcome = session.approve(pending.id()).await;
/// assert_eq!(outcome.to_text(), "Closed.");
/// # Ok::<(), Box<dyn std::error::Error>>(()) }).unwrap();
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Pending {
    pub(in crate::dispatch) id: String,
    pub(in crate::dispatch) tool: String,
    pub(in crate::dispatch) arguments: String,
    /// When the call began to wait.
    pub(in crate::dispatch) at: u64,
    pub(in crate::dispatch) receipts: Option<Vec<String>>,
    /// Whether `arguments` has the defaults. The oldest pending calls lack them.
    pub(in crate::dispatch) is_complete: bool,
    /// The id of an earlier write of the call's batch, which must be decided first. It is taken
    /// away when that write has succeeded or has been denied.
    pub(in crate::dispatch) after: Option<String>,
    /// The tool of that write. Release 0.1.0 did not store it, and never took the id away.
    pub(in crate::dispatch) after_tool: Option<String>,
    /// The client that made the call, where clients share a scope.
    pub(in crate::dispatch) client: Option<String>,
    /// The declarations of the guards that asked, which an approval waives.
    pub(in crate::dispatch) asked_by: Vec<String>,
    pub(in crate::dispatch) question: Option<String>,
}

impl Pending {
    /// What to approve or deny it by. The model is not told.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The tool's name.
    pub fn tool(&self) -> &str {
        &self.tool
    }

    /// Exactly the arguments that will run, as JSON text, after repair and with every default
    /// filled in. The text includes `sensitive` values.
    pub fn arguments(&self) -> &str {
        &self.arguments
    }

    /// What to ask the person, if the tool has a [`question`](macro@crate::question). Show the
    /// arguments beside it, and treat it as text that a model may have had a hand in.
    pub fn question(&self) -> Option<&str> {
        self.question.as_deref()
    }

    pub(crate) fn refusal_of_a_repeat() -> ToolError {
        ToolError::setback("approval_denied", Setback::RepeatedWhileWaiting)
    }

    pub(in crate::dispatch) fn refusal_of_later_calls(&self, language: Language) -> ToolError {
        let refusal = Refusal::BehindApproval { tool: self.tool() };
        ToolError::refusal("precondition_failed", refusal, language).retryable()
    }
}

/// Leaves out the arguments, which may be sensitive.
impl Debug for Pending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pending")
            .field("id", &self.id())
            .field("tool", &self.tool())
            .finish_non_exhaustive()
    }
}

/// How a pending call is stored. [`Pending`] itself is not `Serialize`, since it holds secrets.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Pending")]
struct Form {
    id: String,
    tool: String,
    arguments: String,
    at: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    receipts: Option<Vec<String>>,
    #[serde(
        default,
        rename = "complete",
        skip_serializing_if = "std::ops::Not::not"
    )]
    is_complete: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    after: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    after_tool: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    client: Option<String>,
    #[serde(default = "old_formats::asked_by")]
    asked_by: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    question: Option<String>,
}

/// A pending call as a part of what is saved.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedPending(#[serde(with = "Form")] pub Pending);

impl Pending {
    pub(in crate::dispatch) fn to_parcel(&self) -> Parcel {
        let canonical = match json::read(&self.arguments, MAX_DEPTH) {
            Ok(arguments) => arguments.canonical(),
            Err(_) => self.arguments.clone(),
        };
        Parcel {
            key: self.id.clone(),
            tag: digest([&self.tool, &canonical].into_iter().chain(&self.client)),
            at: self.at,
            value: serde_json::json!(SavedPending(self.clone())).to_string(),
        }
    }

    pub(in crate::dispatch) fn parse(value: &str) -> Result<Self, StoreError> {
        match serde_json::from_str(value) {
            Ok(SavedPending(pending)) => Ok(pending),
            Err(error) => Err(StoreError::from_source(StoreErrorKind::Malformed, error)),
        }
    }
}

pub(in crate::dispatch) fn not_waiting() -> ToolError {
    ToolError::setback("approval_denied", Setback::NotWaiting)
}
