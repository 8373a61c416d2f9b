//! A call that waits for a person. It waits in the store, not in a future.

use std::fmt::{self, Debug};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::decision::Decision;
use crate::catalog::Tools;
use crate::error::ToolError;
use crate::json::{self, MAX_DEPTH};
use crate::messages::{Language, Refusal, Setback};
use crate::store::{Scope, old_formats};

/// A call that has passed every other guard and waits for
/// [`Session::approve`](crate::Session::approve) or [`Session::deny`](crate::Session::deny), or for
/// someone outside its conversation to [decide](crate::Dispatcher::decide) it.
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
    pub(super) id: String,
    pub(super) tool: String,
    pub(super) arguments: String,
    /// Whether one of them is `sensitive`. Release 0.1.0 did not say, and stored it in the clear.
    pub(super) has_secrets: bool,
    /// The arguments without their secrets. It is stored if there are any, for a host that lacks
    /// the tool, and is set before the host gets the call.
    pub(super) shown: Option<String>,
    /// When the call began to wait.
    pub(super) at: u64,
    /// When an earlier pending call began to wait, whose approval has led to this one.
    pub(super) first_at: Option<u64>,
    pub(super) receipts: Option<Vec<String>>,
    /// Whether `arguments` has the defaults. The oldest pending calls lack them.
    pub(super) is_complete: bool,
    /// The id of an earlier write of the call's batch, which must be decided first. It is taken
    /// away when that write has succeeded or has been denied.
    pub(super) after: Option<String>,
    /// The tool of that write. Release 0.1.0 did not store it, and never took the id away.
    pub(super) after_tool: Option<String>,
    /// The client that made the call, where clients share a scope.
    pub(super) client: Option<String>,
    /// The declarations of the guards that asked, which an approval waives.
    pub(super) asked_by: Vec<String>,
    pub(super) question: Option<String>,
    /// What someone outside the conversation has decided.
    pub(super) decision: Option<Decision>,
    /// This and the caller are set before the host gets the call.
    pub(super) session: String,
    pub(super) caller: Option<String>,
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

    /// The arguments that will run, as JSON text to show to a person: after repair, with every
    /// default filled in, and with `"[redacted]"` for each `sensitive` value.
    pub fn arguments(&self) -> &str {
        self.shown.as_deref().unwrap_or(r#""[redacted]""#)
    }

    /// Exactly the arguments that will run, with their `sensitive` values.
    pub fn arguments_with_secrets(&self) -> &str {
        &self.arguments
    }

    /// What to ask the person: why a `requires` or a `tagged` calls for them, and then the tool's
    /// own [`question`](macro@crate::question). Show the arguments beside it, and treat it as text
    /// that a model may have had a hand in.
    pub fn question(&self) -> Option<&str> {
        self.question.as_deref()
    }

    /// The [id of the session](crate::Session::id) in which it waits.
    pub fn session_id(&self) -> &str {
        &self.session
    }

    /// The [caller](crate::Dispatcher::for_caller) who made it, if one was named.
    pub fn caller(&self) -> Option<&str> {
        self.caller.as_deref()
    }

    /// When it began to wait.
    pub fn since(&self) -> SystemTime {
        let since = SystemTime::UNIX_EPOCH.checked_add(Duration::from_millis(self.at));
        since.unwrap_or(SystemTime::UNIX_EPOCH)
    }

    /// What has been [decided](crate::Dispatcher::decide) about it, and is yet to be carried out.
    pub fn decision(&self) -> Option<&Decision> {
        self.decision.as_ref()
    }

    /// The decision from outside, if it is a denial.
    pub(super) fn denial(&self) -> Option<&Decision> {
        self.decision().filter(|decision| !decision.is_approval())
    }

    /// When the call was first held, which is when the windows of its prerequisites were judged.
    pub(super) fn held_at(&self) -> u64 {
        self.first_at.unwrap_or(self.at)
    }

    /// The call as the host gets it from `scope`. `tools` say which of its values are `sensitive`.
    pub(super) fn for_the_host(mut self, tools: &Tools, scope: &Scope) -> Self {
        self.session.clone_from(&scope.id);
        self.caller.clone_from(&scope.owner);
        self.shown = tools.get(&self.tool).and_then(|entry| {
            // The tool may have lost its `sensitive` parameter since the call began to wait.
            if !entry.tool.has_secrets() {
                return (!self.has_secrets).then(|| self.arguments.clone());
            }
            let arguments = json::read(&self.arguments, MAX_DEPTH).ok()?;
            Some(entry.tool.input.without_secrets(&arguments).to_string())
        });
        self
    }

    pub(crate) fn refusal_of_a_repeat() -> ToolError {
        ToolError::setback("approval_denied", Setback::RepeatedWhileWaiting)
    }

    pub(super) fn refusal_of_later_calls(&self, language: Language) -> ToolError {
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
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    has_secrets: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    shown: Option<String>,
    at: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    first_at: Option<u64>,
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
    #[serde(default, skip_serializing_if = "Option::is_none")]
    decision: Option<Decision>,
    #[serde(skip)]
    session: String,
    #[serde(skip)]
    caller: Option<String>,
}

/// A pending call as a part of what is saved.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedPending(#[serde(with = "Form")] pub Pending);

pub(super) fn not_waiting() -> ToolError {
    ToolError::setback("approval_denied", Setback::NotWaiting)
}
