//! A place in a call's arguments or in its result, such as `return.legs.flight`.

use std::fmt::{self, Display};

use serde_json::Value;
use tool_syntax::guard as syntax;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Path {
    /// `None` stands for the result.
    pub parameter: Option<String>,
    /// JSON names, where [`EACH`] stands for each value of a map.
    pub steps: Vec<String>,
}

pub(crate) const EACH: &str = "*";
const RESULT: &str = "return";

impl Path {
    pub(crate) fn bare(parameter: impl Into<String>) -> Self {
        Self {
            parameter: Some(parameter.into()),
            steps: Vec::new(),
        }
    }

    /// Reads names with dots between them. A name may be in quotes, as in JSON.
    ///
    /// Text that is no path gives names that no schema has, and is refused for that.
    pub(crate) fn parse(text: &str) -> Self {
        let mut names = Vec::new();
        let mut rest = text;
        loop {
            let mut quoted = serde_json::Deserializer::from_str(rest).into_iter::<String>();
            let (name, after) = match quoted.next() {
                Some(Ok(name)) => (name, &rest[quoted.byte_offset()..]),
                _ => {
                    let (name, after) = rest.split_at(rest.find('.').unwrap_or(rest.len()));
                    (name.to_owned(), after)
                }
            };
            names.push(name);
            if after.is_empty() {
                break;
            }
            rest = after.strip_prefix('.').unwrap_or(after);
        }
        let first = names.remove(0);
        let is_result = first == RESULT && text.starts_with(RESULT);
        Self {
            parameter: (!is_result).then_some(first),
            steps: names,
        }
    }

    pub(in crate::guard) fn from_syntax(path: syntax::Path) -> Self {
        Self {
            parameter: (!path.is_result).then_some(path.root.text),
            steps: path.steps,
        }
    }

    pub(in crate::guard) fn to_syntax(&self) -> syntax::Path {
        syntax::Path {
            root: self.parameter.as_deref().unwrap_or(RESULT).into(),
            is_result: self.is_result(),
            steps: self.steps.clone(),
            span: syntax::Span::default(),
        }
    }

    pub(crate) fn is_result(&self) -> bool {
        self.parameter.is_none()
    }

    /// The parameter, if the path is nothing more.
    pub(crate) fn as_bare(&self) -> Option<&str> {
        self.parameter.as_deref().filter(|_| self.steps.is_empty())
    }

    /// As a model reads it, with no quotes.
    pub(crate) fn spoken(&self) -> String {
        self.names().collect::<Vec<_>>().join(".")
    }

    /// The parameter, if it starts at one, and then the steps.
    pub(in crate::guard) fn names(&self) -> impl Iterator<Item = &str> {
        self.parameter.iter().chain(&self.steps).map(String::as_str)
    }
}

/// The text that [`Path::parse`] reads. Snapshots and the keys of stores hold it.
impl Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let written = |name: &str| {
            if name.contains(['.', '"']) {
                Value::from(name).to_string()
            } else {
                name.to_owned()
            }
        };
        match self.parameter.as_deref() {
            None => f.write_str(RESULT)?,
            Some(RESULT) => write!(f, "\"{RESULT}\"")?,
            Some(name) => f.write_str(&written(name))?,
        }
        for step in &self.steps {
            write!(f, ".{}", written(step))?;
        }
        Ok(())
    }
}
