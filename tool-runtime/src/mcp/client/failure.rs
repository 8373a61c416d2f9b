//! What the model is told when another server gives no result for a call.

use std::fmt::Display;
use std::time::Duration;

use rmcp::ServiceError;
use rmcp::model::ErrorCode;

use super::error::ClientError;
use super::message::{TOO_LARGE, UNREADABLE};
use super::secrets::Secrets;
use super::ticket::NotRun;
use crate::error::{INTERNAL, ToolError};
use crate::mcp::rmcp_result;
use crate::messages::{Interruption, Repeat, Setback};
use crate::util::time::millis;

const UNAVAILABLE: &str = "server_unavailable";

/// After any other error of the protocol, the tool may have run.
const REFUSALS: [ErrorCode; 5] = [
    ErrorCode::INVALID_PARAMS,
    ErrorCode::METHOD_NOT_FOUND,
    ErrorCode::HEADER_MISMATCH,
    ErrorCode::MISSING_REQUIRED_CLIENT_CAPABILITY,
    ErrorCode::UNSUPPORTED_PROTOCOL_VERSION,
];

/// The official SDKs give these for a connection that has closed and for a request that has timed out,
/// as when a server stands in front of another.
const BREAKDOWNS: [ErrorCode; 2] = [ErrorCode(-32000), ErrorCode(-32001)];

/// Words the failures of one tool.
pub(super) struct Failures<'a> {
    pub tool: &'a str,
    pub repeat: Repeat,
    pub secrets: &'a Secrets,
}

impl Failures<'_> {
    /// For a request that was sent.
    pub(super) fn of_a_request(&self, error: &ServiceError) -> ToolError {
        match (error, NotRun::behind(error)) {
            (_, Some(not_run)) => self.not_run(not_run),
            (ServiceError::McpError(error), _) if REFUSALS.contains(&error.code) => {
                self.refusal(&error.message)
            }
            (ServiceError::McpError(error), _) if BREAKDOWNS.contains(&error.code) => {
                ToolError::new(INTERNAL, self.secrets.hide(&error.message)).with_retryable(None)
            }
            (ServiceError::McpError(error), _)
                if ![UNREADABLE, TOO_LARGE].contains(&error.code) =>
            {
                self.reported(rmcp_result::error(&error.message))
            }
            _ => self.lost(self.secrets.describe(error)),
        }
    }

    /// A server reports an error in the same way before, during and after its work.
    pub(super) fn reported(&self, error: ToolError) -> ToolError {
        let holds_a_secret = |text: &str| self.secrets.hide(text) != text;
        let as_sent = error.as_sent().map(|sent| sent.result.to_string());
        let error = if holds_a_secret(error.message())
            || as_sent.is_some_and(|text| holds_a_secret(&text))
        {
            rmcp_result::error(&self.secrets.hide(error.message()))
        } else {
            error
        };
        error.outcome_unknown_if(self.repeat != Repeat::Safe)
    }

    pub(super) fn unreachable(&self, error: &ClientError) -> ToolError {
        match NotRun::behind(error) {
            Some(
                denial @ NotRun::Refused {
                    status: 401 | 403, ..
                },
            ) => self.not_run(denial),
            _ => self.not_sent(error),
        }
    }

    fn not_run(&self, not_run: &NotRun) -> ToolError {
        let cause = self.secrets.describe(not_run);
        match *not_run {
            NotRun::Refused {
                status: status @ (401 | 403),
                ..
            } => {
                tracing::error!(
                    tool = self.tool,
                    cause,
                    "a server has refused the credentials"
                );
                ToolError::setback(UNAVAILABLE, Setback::ServerDeniedAccess { status })
            }
            NotRun::Refused { status: 429, .. } | NotRun::Gone(_) => self.not_sent(cause),
            NotRun::Refused { .. } => self.refusal(&cause),
        }
    }

    fn refusal(&self, words: &str) -> ToolError {
        self.reported(rmcp_result::error(words))
            .outcome_unknown_if(false)
    }

    pub(super) fn not_sent(&self, cause: impl Display) -> ToolError {
        tracing::error!(tool = self.tool, %cause, "a call was not sent to its server");
        ToolError::setback(UNAVAILABLE, Setback::ServerUnavailable).retryable()
    }

    pub(super) fn timed_out(&self, after: Duration) -> ToolError {
        let by = Interruption::Timeout {
            after_ms: millis(after),
        };
        let repeat = self.repeat;
        ToolError::setback("timeout", Setback::Interrupted { by, repeat })
            .retryable_if(repeat == Repeat::Safe)
    }

    pub(super) fn lost(&self, cause: impl Display) -> ToolError {
        tracing::error!(tool = self.tool, %cause, "a server gave no result for a call");
        let is_repeatable = self.repeat == Repeat::Safe;
        ToolError::setback(INTERNAL, Setback::ServerGaveNoResult { is_repeatable })
            .retryable_if(is_repeatable)
    }
}
