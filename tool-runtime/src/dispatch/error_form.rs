//! The forms in which a model is shown an error.

use crate::error::{NextCall, ToolError};
use crate::messages::{Instruction, Language};
use crate::util::text::on_one_line;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum ErrorForm {
    #[default]
    Json,
    /// Lines of text, which end with the call to make.
    Plain,
    /// The message alone, as an eval's case gives it.
    #[cfg(all(feature = "agent", feature = "tooling"))]
    Verbatim,
}

impl ErrorForm {
    pub(crate) fn text(self, error: &ToolError, language: Language) -> String {
        match self {
            Self::Json => serde_json::json!(error).to_string(),
            Self::Plain => plain(error, language),
            #[cfg(all(feature = "agent", feature = "tooling"))]
            Self::Verbatim => error.message().to_owned(),
        }
    }
}

/// The recovery benchmark measures this text, so a change to it needs a new run.
fn plain(error: &ToolError, language: Language) -> String {
    let instruction = match error.next_call() {
        Some(NextCall::Corrected { tool }) => Some(Instruction::CorrectNow { tool }),
        Some(NextCall::Lookup { tool }) => Some(Instruction::LookUpNow { tool }),
        None => None,
    };
    // A tool's description lists its own errors by their codes.
    let mut lines = vec![match instruction {
        Some(_) => error.message().to_owned(),
        None => error.to_string(),
    }];
    for problem in error.problems() {
        // The refusal of a single rule has its message as its one problem too.
        if problem.message() == error.message() {
            continue;
        }
        lines.push(match problem.path() {
            "" => format!("- {}", problem.message()),
            path => format!("- {path} {}", problem.message()),
        });
    }
    lines.extend(instruction.map(|instruction| language.say(instruction)));
    // A message may repeat what the model sent, which must not pass for a line of ours.
    let lines: Vec<String> = lines.iter().map(|line| on_one_line(line)).collect();
    lines.join("\n")
}
