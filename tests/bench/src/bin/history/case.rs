//! The policies that both systems can state. Each guards `pay`, and may watch `find` and `edit`.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Case {
    ReturnKey,
    KeyAndLiteral,
    EitherOr,
    Once,
    ResetBy,
    NotAfter,
    CallsInWindow,
    CallsPerKey,
    SuccessesPerKey,
    Sum,
    Distinct,
}

impl Case {
    pub const ALL: [Self; 11] = [
        Self::ReturnKey,
        Self::KeyAndLiteral,
        Self::EitherOr,
        Self::Once,
        Self::ResetBy,
        Self::NotAfter,
        Self::CallsInWindow,
        Self::CallsPerKey,
        Self::SuccessesPerKey,
        Self::Sum,
        Self::Distinct,
    ];

    /// The tool whose calls the guard has to remember.
    pub fn remembered_tool(self) -> &'static str {
        match self {
            Self::ReturnKey | Self::KeyAndLiteral | Self::EitherOr | Self::Once | Self::ResetBy => {
                "find"
            }
            Self::NotAfter => "edit",
            _ => "pay",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Policy {
    pub case: Case,
    /// The size of a limit.
    pub most: u64,
    /// In seconds.
    pub within: Option<u64>,
    /// For `not_after` and limits.
    pub per_caller: bool,
}

/// A call, with what its body will do if it runs.
#[derive(Clone, Debug)]
pub struct Call {
    pub second: u64,
    pub caller: &'static str,
    pub conversation: &'static str,
    pub tool: &'static str,
    pub id: String,
    pub cents: u32,
    /// `ok`, `declined` or `internal_error`.
    pub ending: &'static str,
    pub returned_id: String,
}

/// A system that enforces one policy.
pub trait Enforcer {
    /// Gives whether the call was permitted.
    fn call(&mut self, call: &Call) -> bool;

    /// Adds a permitted call to the history, in the quickest way.
    fn remember(&mut self, call: &Call) {
        assert!(self.call(call), "{call:?} was refused");
    }
}
