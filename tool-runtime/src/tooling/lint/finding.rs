//! What the lint reports, and the list that its rules add to.

use serde::Serialize;

use super::rules::LintRule;

/// One thing to mend.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The [rule](LintRule)'s id.
    pub rule: &'static str,
    /// The tool, or empty for the catalog as a whole.
    pub tool: String,
    /// The parameter, the role or the prompt's line, or empty for the tool itself.
    pub path: String,
    /// What was seen.
    pub message: String,
}

/// The findings so far, in the order in which they were made.
#[derive(Default)]
pub(super) struct Findings(Vec<Finding>);

impl Findings {
    /// Adds a finding about a tool as a whole.
    pub(super) fn add(&mut self, rule: &LintRule, tool: &str, message: impl Into<String>) {
        self.add_at(rule, tool, "", message);
    }

    /// Adds a finding about a parameter, a role or a line of the prompt.
    pub(super) fn add_at(
        &mut self,
        rule: &LintRule,
        tool: &str,
        place: &str,
        message: impl Into<String>,
    ) {
        self.0.push(Finding {
            rule: rule.id,
            tool: tool.to_owned(),
            path: place.to_owned(),
            message: message.into(),
        });
    }

    pub(super) fn into_vec(self) -> Vec<Finding> {
        self.0
    }
}
