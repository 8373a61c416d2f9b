//! The ways in which a model's reply to a case can be right or wrong.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

/// What the model's first reply to a case was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// The expected call, after any repair, or no call where none was expected.
    Correct,
    /// A call of another tool.
    WrongTool,
    /// The right tool, with arguments that its schema refuses.
    InvalidArguments,
    /// The right tool and valid arguments, but not the expected ones.
    WrongValues,
    /// A call where none was expected, or one beyond the expected one.
    NeedlessCall,
    /// No call where one was expected.
    MissingCall,
    /// The reply was cut off or discarded.
    Incomplete,
}

impl Verdict {
    /// Every verdict, in the order of a report's rows.
    pub(crate) const ALL: [Self; 7] = [
        Self::Correct,
        Self::WrongTool,
        Self::InvalidArguments,
        Self::WrongValues,
        Self::NeedlessCall,
        Self::MissingCall,
        Self::Incomplete,
    ];
}

impl Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Correct => "correct",
            Self::WrongTool => "wrong tool",
            Self::InvalidArguments => "invalid arguments",
            Self::WrongValues => "wrong values",
            Self::NeedlessCall => "needless call",
            Self::MissingCall => "missing call",
            Self::Incomplete => "incomplete reply",
        })
    }
}
