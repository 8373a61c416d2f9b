//! Why a call did not run, or did not give its result.

use super::history::{Allowance, EarlierCall};
use crate::json::Mistake;

/// The message of a [`ToolError`](crate::ToolError) that the library makes.
pub(crate) enum Refusal<'a> {
    UnknownTool {
        name: &'a str,
        known: Vec<&'a str>,
    },
    MisspeltTool {
        name: &'a str,
        nearest: &'a str,
    },
    NoTools {
        name: &'a str,
    },
    NoToolAllowed,
    OnlyToolAllowed {
        tool: &'a str,
    },
    OneCallAllowed,
    /// The model's server refused a call in which we find no fault.
    RejectedByTheProvider,

    ArgumentsTooLarge {
        bytes: usize,
        max_bytes: usize,
    },
    ArgumentsTooDeep {
        max_depth: usize,
    },
    ArgumentsTooIntricate,
    ArgumentsTruncated,
    SeveralObjects,
    InvalidJson {
        cause: &'a serde_json::Error,
        mistake: Option<Mistake>,
    },
    InvalidArguments {
        tool: &'a str,
        listed: usize,
        unlisted: usize,
    },

    /// Rules refused several arguments, and at least one of them for good.
    ArgumentsRefused,

    LookupMissing {
        tool: &'a str,
        lookups: Vec<EarlierCall<'a>>,
        resets: Vec<&'a str>,
        within_ms: Option<u64>,
        once: bool,
    },
    /// It follows `advice`, which is either `LookupMissing` or the application's own message.
    ReceiptNeeded {
        advice: &'a str,
        lookups: Vec<&'a str>,
    },
    TooLate {
        tool: &'a str,
        earlier: EarlierCall<'a>,
        wait_ms: Option<u64>,
    },
    LimitReached {
        tool: &'a str,
        allowance: Allowance<'a>,
        /// `None` if it is a secret.
        left: Option<u64>,
        wait_ms: Option<u64>,
    },
    TooManyItems {
        max: usize,
    },
    NoCallsLeft {
        tool: &'a str,
        max_calls: u32,
    },

    AwaitingApproval,
    NobodyToAsk,
    Denied {
        reason: Option<&'a str>,
    },
    NotWaiting,
    RepeatedWhileWaiting,
    /// An earlier call of the same reply, of `tool`, waits for approval.
    BehindApproval {
        tool: &'a str,
    },
    /// The tool would now run with a value that the person was not shown.
    ChangedSinceAsked,

    Interrupted {
        by: Interruption,
        repeat: Repeat,
    },
    OutputTooLarge {
        bytes: usize,
        max_bytes: usize,
        is_repeatable: bool,
    },
    InvalidOutput {
        is_read_only: bool,
    },
    StoreUnavailable,
    AuditUnavailable,
    Overloaded,
    #[cfg_attr(not(feature = "mcp"), expect(dead_code))]
    RateLimited {
        wait_ms: u64,
    },
    Internal,

    /// Another server's tool is no longer the one that the model was told of.
    #[cfg_attr(not(feature = "mcp-client"), expect(dead_code))]
    ToolChanged,
    #[cfg_attr(not(feature = "mcp-client"), expect(dead_code))]
    ServerUnavailable,
    #[cfg_attr(not(feature = "mcp-client"), expect(dead_code))]
    ServerGone,
    #[cfg_attr(not(feature = "mcp-client"), expect(dead_code))]
    ServerGaveNoResult {
        is_repeatable: bool,
    },
    #[cfg_attr(not(feature = "mcp"), expect(dead_code))]
    ServerGaveNoReason,
}

#[derive(Clone, Copy)]
pub(crate) enum Interruption {
    Timeout { after_ms: u64 },
    Cancellation,
}

/// Whether an interrupted call may be made again.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Repeat {
    /// Its body had not started.
    NeverRan,
    /// Its tool is idempotent.
    Safe,
    /// Its body may have taken effect.
    Unsafe,
}
