//! A rule that is a condition on the call's own arguments, such as `start <= end`.

use serde::{Deserialize, Serialize};
use tool_syntax::guard as syntax;

use super::machinery::candidate::Candidate;
use super::machinery::cell::{Cell, Form};
use super::machinery::condition::{Condition, InDoubt};
use super::machinery::kind::{MAX_ITEMS, too_many_items};
use super::machinery::path::Path;
use super::machinery::pattern::is_sensitive;
use super::machinery::presence::{check_presence, no_value};
use super::machinery::reach::Signature;
use super::machinery::restriction::Wording;
use super::machinery::rows::{Column, Crossing, TooMany, rows};
use super::machinery::stored_condition::StoredCondition;
use crate::arguments::invalid_arguments;
use crate::error::{Problem, ToolError};
use crate::messages::{Fault, NamedKey};
use crate::schema::Problems;
use crate::schema::meaning::Meaning;

#[derive(Clone)]
pub(super) struct ConditionRule {
    condition: Condition,
    if_present: bool,
    pub wording: Wording,
    /// The meaning that the left side takes from the right side, where it has none of its own.
    left_borrows: Option<Meaning>,
    /// The meaning that the right side takes from the left side.
    right_borrows: Option<Meaning>,
}

pub(super) enum Verdict {
    Holds,
    /// It holds for each item that has its values, and `if_present` has spared another.
    Spared,
    /// It does not hold for this value on the left.
    Fails(Cell),
}

impl ConditionRule {
    fn new(condition: Condition, if_present: bool, wording: Wording) -> Self {
        Self {
            condition,
            if_present,
            wording,
            left_borrows: None,
            right_borrows: None,
        }
    }

    pub(super) fn from_syntax(rule: syntax::ConditionRule) -> Self {
        let condition = Condition::from_syntax(rule.condition);
        Self::new(
            condition,
            rule.if_present,
            Wording::from_syntax(rule.wording),
        )
    }

    pub(super) fn to_syntax(&self) -> syntax::ConditionRule {
        syntax::ConditionRule {
            condition: self.condition.to_syntax(),
            if_present: self.if_present,
            wording: self.wording.to_syntax(),
        }
    }

    /// As `#[tool(..)]` spells it, without its wording.
    pub(super) fn spelt(&self) -> String {
        let option = if self.if_present { ", if_present" } else { "" };
        format!("{}{option}", self.condition)
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &Path> {
        std::iter::once(&self.condition.left).chain(self.condition.right_path())
    }

    /// Whether only some known values of `parameter` can meet it.
    #[cfg(feature = "tooling")]
    pub(super) fn confines(&self, parameter: &str) -> bool {
        let Some(literal) = self.condition.literal() else {
            return false;
        };
        let lets_few_through = match self.condition.operator {
            syntax::Operator::NotEqual => false,
            syntax::Operator::Matches => literal.to_string().contains(['^', '$']),
            _ => true,
        };
        lets_few_through && self.condition.left.parameter.as_deref() == Some(parameter)
    }

    pub(super) fn described(&self) -> NamedKey {
        NamedKey {
            is_returned: false,
            name: self.condition.left.spoken(),
            relation: self.condition.relation(),
            value: self.condition.described(),
        }
    }

    /// Where only one side says what it means, the other is read in the same way.
    pub(super) fn settle(&mut self, own: Signature<'_>) {
        self.condition.settle(own);
        if let Some(right) = self.condition.right_path() {
            let meaning = |side: &Path| own.reach(side).ok()?.only_meaning();
            match (meaning(&self.condition.left), meaning(right)) {
                (None, known) => self.left_borrows = known,
                (known, None) => self.right_borrows = known,
                _ => {}
            }
        }
    }

    pub(super) fn check(&self, own: Signature<'_>) -> Result<(), String> {
        self.condition.check(own, own)?;
        for path in self.paths().filter(|_| !self.if_present) {
            check_presence(own, path)?;
        }
        Ok(())
    }

    /// The error is for a call that cannot be judged.
    pub(super) fn verdict(&self, call: &Candidate<'_>) -> Result<Verdict, ToolError> {
        let mut verdict = Verdict::Holds;
        let column = |(path, meaning)| Column {
            meaning,
            ..Column::new(path, Crossing::Always)
        };
        let borrowed = [self.left_borrows, self.right_borrows];
        let columns: Vec<Column<'_>> = self.paths().zip(borrowed).map(column).collect();
        let rows = rows(&columns, call.values, MAX_ITEMS);
        for mut row in rows.map_err(|TooMany| too_many_items())? {
            if let Some(gap) = row.iter().position(|cell| !cell.is_a_value()) {
                if !self.if_present {
                    let path = columns[gap].path;
                    return Err(no_value(call.tool, path, call.language()));
                }
                verdict = Verdict::Spared;
                continue;
            }
            let holds = match row.get(1) {
                Some(right) => self.condition.holds(&row[0], right, InDoubt::Fails),
                None => self.condition.admits(&row[0], InDoubt::Fails),
            };
            if !holds {
                return Ok(Verdict::Fails(row.swap_remove(0)));
            }
        }
        Ok(verdict)
    }

    /// The refusal of a call that has the value `sent` on the left.
    pub(super) fn refusal(&self, sent: &Cell, call: &Candidate<'_>) -> ToolError {
        let is_secret = self
            .paths()
            .any(|path| is_sensitive(call.values.schema, path));
        let got = (!is_secret).then(|| sent.text(Form::Sent));
        let condition = self.described();
        let default = unmet(&condition, got, call);
        let code = self.wording.error.as_deref().unwrap_or(default.code());
        let (message, problems) = match &self.wording.message {
            Some(own) => (own.as_str(), vec![Problem::new(condition.name, own)]),
            None if code == default.code() => return default,
            None => (default.message(), default.problems().to_vec()),
        };
        let error = ToolError::new(code.to_owned(), message).retryable();
        error.with_problems(problems)
    }
}

/// The library's own refusal of a call that fails `condition`. `got` is its value as JSON.
pub(super) fn unmet(condition: &NamedKey, got: Option<&str>, call: &Candidate<'_>) -> ToolError {
    let fault = Fault::ConditionUnmet { condition, got };
    let mut problems = Problems::new(call.language());
    problems.add(|language| Problem::of_kind("rule", condition.name.clone(), fault, language));
    invalid_arguments(call.tool, problems)
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredRule {
    #[serde(flatten)]
    condition: StoredCondition,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    if_present: bool,
    #[serde(flatten)]
    wording: Wording,
}

impl From<&ConditionRule> for StoredRule {
    fn from(rule: &ConditionRule) -> Self {
        Self {
            condition: (&rule.condition).into(),
            if_present: rule.if_present,
            wording: rule.wording.clone(),
        }
    }
}

impl From<StoredRule> for ConditionRule {
    fn from(stored: StoredRule) -> Self {
        Self::new(stored.condition.into(), stored.if_present, stored.wording)
    }
}
