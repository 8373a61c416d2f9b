//! What a model is told when a call does not go through, and what was mended when it did.

use std::borrow::Cow;
use std::fmt::{self, Debug, Display};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::as_sent::AsSent;
use crate::messages::{Fault, Language, Mended, Refusal, Setback};

/// An error that a model can act on: a code, what to do next, and whether to try again.
///
/// It serialises as `{"error", "message", "retryable", "problems"?}`. An error that another
/// server has reported has no `retryable`, since MCP does not say that.
///
/// ```
/// use tool_runtime::ToolError;
///
/// let error = ToolError::new("closed", "The shop is closed today; pick Monday.").retryable();
/// assert_eq!(error.code(), "closed");
/// ```
///
/// There is no `From` for other errors, on purpose: `?` would turn a teaching error into an
/// internal one without a word. Write `.map_err(ToolError::internal)?` where you mean that.
#[derive(Clone, Serialize)]
#[serde(transparent)]
pub struct ToolError(Box<ErrorParts>);

/// They are boxed, since each stage of a call moves a `Result` that has room for an error.
#[derive(Clone, Serialize)]
struct ErrorParts {
    #[serde(rename = "error")]
    code: Cow<'static, str>,
    message: String,
    /// `None` if it is not known.
    #[serde(skip_serializing_if = "Option::is_none")]
    retryable: Option<bool>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    problems: Vec<Problem>,
    /// Whether the tool may have done some of its work before it failed.
    #[serde(skip)]
    may_have_acted: bool,
    /// What `message` says, if it is to follow the language of the call.
    #[serde(skip)]
    setback: Option<Setback>,
    /// The one call that gets past the refusal, if the library knows of one.
    #[serde(skip)]
    next_call: Option<NextCall>,
    /// What an MCP client gets in its place, if it was a result in MCP.
    #[serde(skip)]
    #[cfg_attr(not(any(feature = "mcp", feature = "policy")), expect(dead_code))]
    as_sent: Option<Arc<AsSent>>,
}

/// A call that a model may be urged to make after a refusal.
///
/// It is never a write that the model did not itself attempt, since the right step before such a
/// write may be to ask the user.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum NextCall {
    /// The refused call again, with other arguments.
    Corrected { tool: String },
    /// A call of a read-only tool that the refusal names.
    Lookup { tool: String },
}

pub(crate) const INTERNAL: &str = "internal_error";
pub(crate) const INVALID_OUTPUT: &str = "invalid_output";
/// The code of an error that is only a message.
pub(crate) const TOOL_ERROR: &str = "tool_error";

impl ToolError {
    /// An error with a code in snake case and a message that says what to do next.
    ///
    /// From a tool's body, it says that nothing happened, so a limit gives the call's reservation
    /// back. If the body may have acted, add [`outcome_unknown`](Self::outcome_unknown).
    pub fn new(code: impl Into<Cow<'static, str>>, message: impl Into<String>) -> Self {
        Self(Box::new(ErrorParts {
            code: code.into(),
            message: message.into(),
            retryable: Some(false),
            problems: Vec::new(),
            may_have_acted: false,
            setback: None,
            next_call: None,
            as_sent: None,
        }))
    }

    /// An `internal_error`. The cause goes to the `tracing` log and never to the model.
    pub fn internal(cause: impl Display) -> Self {
        tracing::error!(cause = ?format!("{cause:#}"), "a tool failed");
        Self::setback(INTERNAL, Setback::Internal)
    }

    /// An error in the library's own words.
    pub(crate) fn refusal(code: &'static str, refusal: Refusal<'_>, language: Language) -> Self {
        Self::new(code, language.say(refusal))
    }

    /// The same where the language is not known. It is in English until it becomes an outcome.
    pub(crate) fn setback(code: &'static str, setback: Setback) -> Self {
        let mut error = Self::new(code, Language::English.say(setback));
        error.0.setback = Some(setback);
        error.outcome_unknown_if(code == TOOL_ERROR)
    }

    pub(crate) fn in_language(mut self, language: Language) -> Self {
        if let Some(setback) = self.0.setback {
            self.0.message = language.say(setback);
        }
        self
    }

    /// Marks the error as one that another call, corrected or later, can get past.
    #[must_use]
    pub fn retryable(mut self) -> Self {
        self.0.retryable = Some(true);
        self
    }

    pub(crate) fn retryable_if(self, retryable: bool) -> Self {
        self.with_retryable(Some(retryable))
    }

    pub(crate) fn with_retryable(mut self, retryable: Option<bool>) -> Self {
        self.0.retryable = retryable;
        self
    }

    pub(crate) fn retryable_if_known(&self) -> Option<bool> {
        self.0.retryable
    }

    /// Says that the tool may have done its work, so that a limit keeps the call's reservation.
    ///
    /// The model reads the same error either way, so say in the message what it should do.
    ///
    /// ```
    /// use tool_runtime::{ToolError, catalog, tool};
    ///
    /// /// Pays the invoice.
    /// #[tool(limit(successes = 1))]
    /// fn pay() -> Result<(), ToolError> {
    ///     let message = "The bank did not answer. Ask the user to check their statement.";
    ///     Err(ToolError::new("no_answer", message).outcome_unknown())
    /// }
    ///
    /// let session = catalog![pay]?.bind(()).session();
    /// assert_eq!(session.call_blocking("pay", "{}").code(), "no_answer");
    /// assert_eq!(session.call_blocking("pay", "{}").code(), "limit_reached");
    /// # Ok::<(), tool_runtime::CatalogError>(())
    /// ```
    #[must_use]
    pub fn outcome_unknown(self) -> Self {
        self.outcome_unknown_if(true)
    }

    pub(crate) fn outcome_unknown_if(mut self, may_have_acted: bool) -> Self {
        self.0.may_have_acted = may_have_acted;
        self
    }

    pub(crate) fn may_have_acted(&self) -> bool {
        self.0.may_have_acted
    }

    #[cfg(feature = "mcp")]
    pub(crate) fn is_due_to(&self, setback: Setback) -> bool {
        self.0.setback == Some(setback)
    }

    #[cfg(feature = "mcp")]
    pub(crate) fn as_sent(&self) -> Option<&AsSent> {
        self.0.as_sent.as_deref()
    }

    #[cfg(feature = "mcp")]
    pub(crate) fn sent_as(mut self, as_sent: AsSent) -> Self {
        self.0.as_sent = Some(Arc::new(as_sent));
        self
    }

    pub(crate) fn next_call(&self) -> Option<&NextCall> {
        self.0.next_call.as_ref()
    }

    pub(crate) fn with_next_call(mut self, next_call: Option<NextCall>) -> Self {
        self.0.next_call = next_call;
        self
    }

    /// Names the arguments that are at fault, in the form that the library's own refusals have.
    ///
    /// ```
    /// use tool_runtime::{Problem, ToolError};
    ///
    /// let error = ToolError::new("bad_dates", "Fix the dates and call again.")
    ///     .with_problems([Problem::new("end", "must be after start")])
    ///     .retryable();
    /// assert_eq!(error.problems()[0].path(), "end");
    /// ```
    #[must_use]
    pub fn with_problems(mut self, problems: impl IntoIterator<Item = Problem>) -> Self {
        self.0.problems = problems.into_iter().collect();
        self
    }

    /// The error's own message, and then each problem's.
    fn messages_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let problems = self.0.problems.iter_mut();
        std::iter::once(&mut self.0.message).chain(problems.map(|problem| &mut problem.message))
    }

    /// Bounds the messages, in which a tool may have repeated its input. The first ones get the
    /// most room.
    pub(crate) fn shortened(mut self) -> Self {
        let mut room: usize = 6000;
        for message in self.messages_mut() {
            let longest = room.clamp(200, 2000);
            if message.len() > longest {
                message.replace_range(message.floor_char_boundary(longest).., "…");
            }
            room = room.saturating_sub(message.len());
        }
        self
    }

    /// The same error with `[redacted]` for each of the `secrets`.
    #[cfg(feature = "policy")]
    pub(crate) fn without(mut self, secrets: &[String]) -> Self {
        if secrets.is_empty() {
            return self;
        }
        self.0.as_sent = None;
        for message in self.messages_mut() {
            *message = crate::util::text::redacted(message, secrets);
        }
        self
    }

    /// A body may pass on the refusal of another session, whose tools the model does not have.
    pub(crate) fn of_a_body(error: Self) -> Self {
        error.with_next_call(None).shortened()
    }

    /// Whether a body that ends with this error is known to have done nothing.
    pub(crate) fn has_a_known_outcome(&self) -> bool {
        !self.0.may_have_acted && !self.is_a_breakdown()
    }

    /// Whether the work broke off or went wrong, as opposed to being refused.
    pub(crate) fn is_a_breakdown(&self) -> bool {
        matches!(
            self.code(),
            INTERNAL | INVALID_OUTPUT | "timeout" | "cancelled"
        )
    }

    /// The code, such as `invalid_arguments`.
    pub fn code(&self) -> &str {
        &self.0.code
    }

    /// What went wrong and what to do next.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Whether another call, corrected or later, is known to be able to succeed.
    pub fn is_retryable(&self) -> bool {
        self.0.retryable == Some(true)
    }

    /// The faults in the arguments, if that is what went wrong.
    pub fn problems(&self) -> &[Problem] {
        &self.0.problems
    }
}

/// Errors are equal if a model would read the same of them.
impl PartialEq for ToolError {
    fn eq(&self, other: &Self) -> bool {
        self.0.code == other.0.code
            && self.0.message == other.0.message
            && self.0.retryable == other.0.retryable
            && self.0.problems == other.0.problems
    }
}

impl Eq for ToolError {}

impl Debug for ToolError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ToolError")
            .field("code", &self.0.code)
            .field("message", &self.0.message)
            .field("retryable", &self.0.retryable)
            .field("problems", &self.0.problems)
            .field("may_have_acted", &self.0.may_have_acted)
            .finish_non_exhaustive()
    }
}

impl Display for ToolError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.0.code, self.0.message)
    }
}

impl std::error::Error for ToolError {}

/// A message alone gets the code `tool_error`, and an
/// [unknown outcome](ToolError::outcome_unknown).
impl From<String> for ToolError {
    fn from(message: String) -> Self {
        Self::new(TOOL_ERROR, message).outcome_unknown()
    }
}

/// A message alone gets the code `tool_error`, and an
/// [unknown outcome](ToolError::outcome_unknown).
impl From<&str> for ToolError {
    fn from(message: &str) -> Self {
        message.to_owned().into()
    }
}

/// One fault in a call's arguments.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Problem {
    path: String,
    message: String,
    /// What `check` counts it under.
    #[serde(skip)]
    pub(crate) kind: &'static str,
}

impl Problem {
    /// A fault of the argument at `path`, for [`ToolError::with_problems`]. The message has the
    /// path as its subject, as in "must be after start".
    pub fn new(path: impl Into<String>, message: impl Into<String>) -> Self {
        Self {
            path: path.into(),
            message: message.into(),
            kind: "rule",
        }
    }

    pub(crate) fn of_kind(
        kind: &'static str,
        path: impl Into<String>,
        fault: Fault<'_>,
        language: Language,
    ) -> Self {
        Self {
            path: path.into(),
            message: language.say(fault),
            kind,
        }
    }

    pub(crate) fn at(self, path: &str) -> Self {
        Self {
            path: path.to_owned(),
            ..self
        }
    }

    /// Where the fault is, such as `items[1].qty`. Empty for the arguments as a whole.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// What was expected and what came.
    pub fn message(&self) -> &str {
        &self.message
    }
}

/// One change that was made to a call so that it could run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Repair {
    path: String,
    message: String,
}

impl Repair {
    pub(crate) fn new(path: impl Into<String>, what: Mended, language: Language) -> Self {
        Self {
            path: path.into(),
            message: language.say(what),
        }
    }

    /// Where the change was made. Empty for the call as a whole.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// What was done. It never holds the value.
    pub fn message(&self) -> &str {
        &self.message
    }
}
