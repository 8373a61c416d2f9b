//! Reads one recorded call: a line of a calls file or of an audit log.

use serde::Deserialize;
use serde_json::value::RawValue;
use tool_syntax::name::fold;

use crate::error::Problem;
use crate::text::shorten;

const EXPECTED: &str = r#"expected {"name": "..", "arguments": {..}} on one line"#;

/// One line of a calls file or of an audit log.
#[derive(Deserialize)]
pub(crate) struct Recorded {
    pub name: String,
    /// Kept as text, so that a repeated key or a long number is judged as it was sent.
    pub(super) arguments: Option<Box<RawValue>>,
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    session: Option<Box<RawValue>>,
    /// The parameters whose values an audit log has hidden. An empty name stands for all of them.
    #[serde(default)]
    redacted: Vec<String>,
}

impl Recorded {
    pub(crate) fn parse(line: &str) -> Result<Self, String> {
        // serde would also read a struct from an array.
        if !line.trim_start().starts_with('{') {
            return Err(EXPECTED.to_owned());
        }
        serde_json::from_str(line).map_err(|error| {
            // The parser sees one line at a time, so its own line number would mislead.
            let why = error.to_string().replace("line 1 ", "");
            format!("{EXPECTED}: {}", shorten(&why, 200))
        })
    }

    /// The text of the arguments. A string is the raw text, as OpenAI sends it.
    pub(crate) fn arguments_text(&self) -> String {
        self.arguments.as_deref().map(unquoted).unwrap_or_default()
    }

    #[cfg(feature = "cli")]
    pub(crate) fn session(&self) -> Option<String> {
        self.session.as_deref().map(unquoted)
    }

    /// Whether the problem is with a value that the log has hidden, and so may not be the model's.
    pub(super) fn hides(&self, problem: &Problem) -> bool {
        if self.redacted.iter().any(String::is_empty) {
            return true;
        }
        // The log hides values and keeps their keys, so an unknown key was really sent.
        if problem.kind == "unknown_key" {
            return false;
        }
        let parameter = fold(problem.path().split(['.', '[']).next().unwrap_or_default());
        self.redacted.iter().any(|name| fold(name) == parameter)
    }
}

/// The content of a string, or the JSON text of any other value.
fn unquoted(value: &RawValue) -> String {
    serde_json::from_str(value.get()).unwrap_or_else(|_| value.get().to_owned())
}
