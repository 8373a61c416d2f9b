//! Says which attribute a function is under, so that a message can name it.

use std::fmt::{self, Display};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Tool,
    Rule,
    Question,
}

impl Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Tool => "tool",
            Self::Rule => "rule",
            Self::Question => "question",
        })
    }
}
