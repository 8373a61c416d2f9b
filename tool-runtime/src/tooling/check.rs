//! Judges recorded calls against a catalog, without running anything.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::error::FileError;
use crate::catalog::{Catalog, Reading, Tools, invalid_arguments};
use crate::dispatch::Outcome;
use crate::error::{Problem, Repair, ToolError};
use crate::output::Output;
use crate::schema::Problems;
use crate::text::shorten;

/// One line of a calls file or of an audit log.
#[derive(Deserialize)]
pub(crate) struct Recorded {
    pub name: String,
    arguments: Option<Box<RawValue>>,
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    session: Option<Box<RawValue>>,
    #[serde(default)]
    redacted: Vec<String>,
}

impl Recorded {
    pub(crate) fn parse(line: &str) -> Result<Self, String> {
        let expected = r#"expected {"name": "..", "arguments": {..}} on one line"#;
        if !line.trim_start().starts_with('{') {
            return Err(expected.to_owned());
        }
        serde_json::from_str(line).map_err(|error| {
            format!(
                "{expected}: {}",
                shorten(&error.to_string().replace("line 1 ", ""), 200)
            )
        })
    }

    /// A string is the raw text, as OpenAI sends it.
    pub(crate) fn arguments(&self) -> String {
        self.arguments.as_deref().map(unquoted).unwrap_or_default()
    }

    #[cfg(feature = "cli")]
    pub(crate) fn session(&self) -> Option<String> {
        self.session.as_deref().map(unquoted)
    }
}

fn unquoted(value: &RawValue) -> String {
    serde_json::from_str(value.get()).unwrap_or_else(|_| value.get().to_owned())
}

/// Judges calls by a catalog's schemas, and counts the faults. It runs no guard and no body.
#[derive(Debug)]
pub struct Checker<S = ()> {
    catalog: Catalog<S>,
    repair: bool,
    faults: BTreeMap<(String, String), usize>,
}

impl<S> Checker<S> {
    /// A checker that repairs, as a dispatcher does by default.
    pub fn new(catalog: &Catalog<S>) -> Self {
        Self {
            catalog: catalog.clone(),
            repair: true,
            faults: BTreeMap::new(),
        }
    }

    /// Whether a call that can be repaired passes.
    #[must_use]
    pub fn with_repair(self, repair: bool) -> Self {
        Self { repair, ..self }
    }

    /// Judges one line of `{"name", "arguments"}`. The output of a call that passes is its repaired
    /// arguments. Values that an audit log has redacted are not judged.
    ///
    /// # Errors
    /// If the line is not such an object.
    pub fn check(&mut self, line: &str) -> Result<Outcome, FileError> {
        let recorded = Recorded::parse(line).map_err(FileError::new)?;
        let mut repairs = Vec::new();
        let result = judge(&self.catalog.tools, &recorded, self.repair, &mut repairs);
        let kinds: Vec<&str> = match &result {
            Ok(_) => repairs.first().map(|_| "repaired").into_iter().collect(),
            Err(error) if error.problems().is_empty() => vec![error.code()],
            Err(error) => error
                .problems()
                .iter()
                .map(|problem| problem.kind)
                .collect(),
        };
        for kind in kinds {
            *self
                .faults
                .entry((shorten(&recorded.name, 128).into_owned(), kind.to_owned()))
                .or_default() += 1;
        }
        Ok(Outcome {
            result: result.map_err(ToolError::shortened),
            repairs,
            pending: None,
        })
    }

    /// The faults so far, as tool, kind and count. A kind is an error's code, the keyword that was
    /// broken, `missing`, `unknown_key`, `repeated_key` or `repaired`.
    pub fn faults(&self) -> impl Iterator<Item = (&str, &str, usize)> {
        self.faults
            .iter()
            .map(|((tool, kind), &count)| (tool.as_str(), kind.as_str(), count))
    }
}

fn judge(
    tools: &Tools,
    recorded: &Recorded,
    repair: bool,
    repairs: &mut Vec<Repair>,
) -> Result<Output, ToolError> {
    let tool = &tools.resolve(&recorded.name, repair, repairs)?.tool;
    let text = recorded.arguments();
    let is_withheld = |problem: &&Problem| {
        recorded.redacted.iter().any(|key| {
            key.is_empty()
                || (problem.kind != "unknown_key"
                    && tool_syntax::name::fold(
                        problem.path().split(['.', '[']).next().unwrap_or_default(),
                    ) == tool_syntax::name::fold(key))
        })
    };
    match tool.read(
        &text,
        &Reading {
            repair,
            ..Reading::default()
        },
        repairs,
    ) {
        Ok((_, json)) => Output::json(&RawValue::from_string(json.to_string()).ok()),
        Err(error) if error.problems().iter().any(|problem| is_withheld(&problem)) => {
            let listed: Vec<Problem> = error
                .problems()
                .iter()
                .filter(|problem| !is_withheld(problem))
                .cloned()
                .collect();
            if listed.is_empty() {
                Output::json(&recorded.arguments)
            } else {
                Err(invalid_arguments(
                    &tool.name,
                    Problems {
                        listed,
                        unlisted: 0,
                    },
                ))
            }
        }
        Err(error) => Err(error),
    }
}
