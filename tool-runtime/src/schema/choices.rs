//! The values of an `enum`, indexed so that a long list costs no more to check than a short one.

use std::collections::HashSet;
use std::ops::Deref;

use serde_json::Value;

use super::spellings::Spellings;
use super::subject::Subject;
use crate::json::Json;

#[derive(Clone, Debug)]
pub(crate) struct Choices {
    values: Vec<Value>,
    texts: HashSet<String>,
    /// The canonical form of each value that is no string.
    others: HashSet<String>,
    spellings: Spellings,
}

impl Choices {
    /// The one string that differs from `text` only in spelling, and that `may_be` allows.
    pub(super) fn meant(&self, text: &str, may_be: impl Fn(&str) -> bool) -> Option<&str> {
        let values = self.values.iter().enumerate();
        let texts = values.filter_map(|(position, value)| Some((position, value.as_str()?)));
        self.values[self.spellings.meant(text, texts, may_be)?].as_str()
    }

    pub(crate) fn include(&self, subject: Subject<'_>) -> bool {
        match subject {
            // Comparing a few texts is quicker than hashing one. `admits_text` has the figure.
            Subject::Text(text) if self.values.len() <= 8 => {
                self.values.iter().any(|choice| choice == text)
            }
            Subject::Text(text) => self.texts.contains(text),
            _ => {
                !self.others.is_empty()
                    && canonical(subject).is_some_and(|form| self.others.contains(&form))
            }
        }
    }
}

fn canonical(subject: Subject<'_>) -> Option<String> {
    match subject {
        Subject::Null => Some("null".to_owned()),
        Subject::Bool(value) => Some(value.to_string()),
        Subject::Number(number) => Some(number.to_string()),
        Subject::Text(_) => None,
        Subject::Array { whole, .. } | Subject::Object { whole, .. } => whole.map(Json::canonical),
    }
}

impl From<Vec<Value>> for Choices {
    fn from(values: Vec<Value>) -> Self {
        let texts = values
            .iter()
            .filter_map(Value::as_str)
            .map(str::to_owned)
            .collect();
        let others = values
            .iter()
            .filter_map(|value| canonical(Subject::of(&value.into())))
            .collect();
        Self {
            values,
            texts,
            others,
            spellings: Spellings::default(),
        }
    }
}

impl Deref for Choices {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        &self.values
    }
}
