//! Why a call did not run, or did not give its result.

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
        lookup: &'a str,
        keys: Vec<LookupKey<'a>>,
        within_ms: Option<u64>,
        once: bool,
    },
    /// It follows `advice`, which is either `LookupMissing` or the application's own message.
    ReceiptNeeded {
        advice: &'a str,
        lookup: &'a str,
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
    #[cfg_attr(not(feature = "agent"), expect(dead_code))]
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
    StoreUnavailable,
    AuditUnavailable,
    Overloaded,
    #[cfg_attr(not(feature = "mcp"), expect(dead_code))]
    RateLimited {
        wait_ms: u64,
    },
    Internal,
}

/// An argument that a missing lookup must be made with.
pub(crate) struct LookupKey<'a> {
    /// The lookup's parameter.
    pub name: &'a str,
    pub value: LookupValue<'a>,
}

pub(crate) enum LookupValue<'a> {
    Json(String),
    Absent,
    /// The value is sensitive, so it goes by the name of this call's parameter.
    Secret {
        parameter: &'a str,
    },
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
