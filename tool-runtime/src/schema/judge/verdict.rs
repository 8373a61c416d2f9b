//! Asks the crate about one value, within the budget.

use jsonschema::error::ValidationErrorKind;
use serde_json::Value;

use super::wording::Rewording;
use super::work::Work;
use crate::json::Json;
use crate::schema::node::Node;
use crate::schema::path::ValuePath;
use crate::schema::problems::Problems;
use crate::schema::tree::Schema;
use crate::schema::validator::BACKTRACK_LIMITS;
use crate::util::budget::Budget;

/// The crate gathers every fault before it gives the first.
const MAX_ERROR_BYTES: usize = 256 << 20;

/// A value, and the node that delegates some of its keywords.
pub(in crate::schema) struct DelegatedValue<'c> {
    pub schema: &'c Schema,
    pub node: &'c Node,
    pub value: &'c Json<'c>,
    pub path: &'c ValuePath<'c>,
}

impl DelegatedValue<'_> {
    /// Whether the value is valid. If that cannot be found, the budget is left spent, so that no
    /// `not` further up can turn the failure into a pass.
    pub(in crate::schema) fn judge(
        &self,
        budget: &Budget,
        problems: Option<&mut Problems>,
    ) -> bool {
        let verdict = self.verdict(budget, problems);
        if verdict.is_none() {
            budget.exhaust();
        }
        verdict == Some(true)
    }

    fn verdict(&self, budget: &Budget, problems: Option<&mut Problems>) -> Option<bool> {
        let delegated = self.node.delegated.as_ref()?;
        let document = delegated.document.get()?;
        let instance = to_value(self.value)?;
        for (attempt, limit) in BACKTRACK_LIMITS.into_iter().enumerate() {
            let mut work = Work::new(self.schema, budget);
            if delegated.needs_the_whole_node() {
                work.node(self.node, self.value);
            } else {
                work.delegated(self.node, self.value);
            }
            let searching = work.searched.saturating_mul(limit / 8);
            if !budget.spend(searching.saturating_add(self.value.size())) {
                return None;
            }
            let validator = delegated.validator.get(document, attempt).as_ref().ok()?;
            // Only the list of faults tells whether a pattern gave up.
            if work.searched == 0 {
                let is_valid = validator.is_valid(&instance);
                if is_valid || problems.is_none() {
                    return Some(is_valid);
                }
            }
            if work.error_bytes > MAX_ERROR_BYTES {
                return None;
            }
            let errors: Vec<_> = validator.iter_errors(&instance).collect();
            let gave_up = errors.iter().any(|error| {
                matches!(
                    error.kind(),
                    ValidationErrorKind::BacktrackLimitExceeded { .. }
                )
            });
            if gave_up {
                continue;
            }
            if let Some(problems) = problems {
                let mut wording = Rewording {
                    schema: self.schema,
                    document,
                    problems,
                };
                for error in &errors {
                    wording.add(error, self.node, self.path);
                }
            }
            return Some(errors.is_empty());
        }
        None
    }
}

/// `None` if it holds a number that is beyond a float's range.
fn to_value(json: &Json<'_>) -> Option<Value> {
    match json {
        Json::Null => Some(Value::Null),
        Json::Bool(value) => Some(Value::Bool(*value)),
        Json::Number(digits) => digits.parse().ok().map(Value::Number),
        Json::String(text) => Some(text.as_ref().into()),
        Json::Array(items) => items.iter().map(to_value).collect(),
        Json::Object(entries) => entries
            .iter()
            .map(|(key, value)| Some((key.as_ref(), to_value(value)?)))
            .collect(),
    }
}
