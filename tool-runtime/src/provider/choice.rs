//! Which tools a model may call.

use crate::messages::Instruction;

/// Which tools the model may or must call in its next reply.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Choice {
    /// Any tool, or none.
    #[default]
    Auto,
    /// At least one tool.
    Any,
    /// This tool and no other.
    Tool(String),
    /// No tool.
    None,
}

impl Choice {
    pub(super) fn is_forced(&self) -> bool {
        matches!(self, Self::Any | Self::Tool(_))
    }

    /// The words that ask for it.
    pub(crate) fn instruction(&self) -> Option<Instruction<'_>> {
        match self {
            Self::Auto => None,
            Self::Any => Some(Instruction::UseAnyTool),
            Self::Tool(tool) => Some(Instruction::CallTool { tool }),
            Self::None => Some(Instruction::AnswerInWords),
        }
    }
}
