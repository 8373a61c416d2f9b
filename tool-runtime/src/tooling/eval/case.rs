//! Reads the cases of an eval: each is a request, and the call that should answer it.

use std::collections::HashSet;
use std::io::BufRead;

use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use crate::json::Json;
use crate::tooling::error::FileError;
use crate::tooling::lines::{Line, lines};

/// One line of a cases file, wrapped here to fit:
///
/// ```json
/// {"id": "late", "request": "Where is ORD-000017?", "tool": "get_order",
///  "arguments": {"order_id": "ORD-000017"}}
/// ```
///
/// `"tool": null` expects no call. Only the listed arguments are compared; `{"any_of": [..]}` lists
/// several right values, where `null` means left out. `earlier` holds calls that the model has
/// already made, as `{"name", "arguments", "result"}`, and `tools` replaces the catalog.
///
/// An earlier call with `"error"` in place of `"result"` was refused or failed. A case that ends with
/// such a call measures whether the model recovers from that error.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    #[serde(default)]
    pub(super) id: String,
    pub(super) request: String,
    /// Required even when null, so that a forgotten key is not read as "no call".
    #[serde(deserialize_with = "Option::deserialize")]
    pub(super) tool: Option<String>,
    #[serde(default)]
    pub(super) arguments: Map<String, Value>,
    #[serde(default)]
    pub(super) earlier: Vec<Earlier>,
    #[serde(default)]
    pub(super) tools: Option<Value>,
}

/// A call that the model is told it has already made, and what came of it.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "EarlierLine")]
pub(super) struct Earlier {
    pub name: String,
    pub arguments: Value,
    /// Its result, or its error.
    pub answer: Result<Value, Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct EarlierLine {
    name: String,
    arguments: Value,
    /// `null` is a result too.
    #[serde(default, deserialize_with = "present")]
    result: Option<Value>,
    error: Option<Value>,
}

fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(deserializer).map(Some)
}

impl TryFrom<EarlierLine> for Earlier {
    type Error = &'static str;

    fn try_from(line: EarlierLine) -> Result<Self, Self::Error> {
        let answer = match (line.result, line.error) {
            (Some(result), None) => Ok(result),
            (None, Some(error)) => Err(error),
            _ => return Err("an earlier call needs either `result` or `error`"),
        };
        Ok(Self {
            name: line.name,
            arguments: line.arguments,
            answer,
        })
    }
}

impl Case {
    /// Reads JSON Lines. A case without an id gets its number among the cases.
    ///
    /// # Errors
    /// With the line's number, if one is no case or repeats an id.
    pub fn read(reader: impl BufRead) -> Result<Vec<Self>, FileError> {
        let mut cases = Vec::new();
        let mut ids = HashSet::new();
        for line in lines(reader) {
            let Line { number, text, .. } = line.map_err(FileError::io)?;
            let mut case = text.and_then(|text| Self::parse(&text)).map_err(|why| {
                FileError::malformed(format_args!("line {number} is not a case: {why}"))
            })?;
            if case.id.is_empty() {
                case.id = (cases.len() + 1).to_string();
            }
            if !ids.insert(case.id.clone()) {
                return Err(FileError::malformed(format_args!(
                    "line {number} repeats the id {}",
                    case.id
                )));
            }
            cases.push(case);
        }
        Ok(cases)
    }

    /// Whether the reply that it asks for is already the model's second try.
    pub(super) fn follows_an_error(&self) -> bool {
        self.earlier.last().is_some_and(|call| call.answer.is_err())
    }

    fn parse(line: &str) -> Result<Self, String> {
        // The parser sees one line at a time, so its own line number would mislead.
        serde_json::from_str(line).map_err(|error| error.to_string().replace("line 1 ", ""))
    }
}

/// Whether `sent` is what a case expects. Keys that the case does not list are not compared.
pub(super) fn matches(expected: &Value, sent: Option<&Json<'_>>) -> bool {
    if let Some(alternatives) = any_of(expected) {
        return alternatives.iter().any(|expected| matches(expected, sent));
    }
    // A case writes `null` for an argument that is left out.
    let sent = sent.unwrap_or(&Json::Null);
    match (expected, sent) {
        (Value::Object(fields), Json::Object(_)) => fields
            .iter()
            .all(|(key, expected)| matches(expected, sent.get(key))),
        (Value::Array(items), Json::Array(sent_items)) => {
            items.len() == sent_items.len()
                && items
                    .iter()
                    .zip(sent_items)
                    .all(|(expected, sent)| matches(expected, Some(sent)))
        }
        _ => Json::from(expected).canonical() == sent.canonical(),
    }
}

/// The values of `{"any_of": [..]}`. An object with further keys is an ordinary expected value.
fn any_of(expected: &Value) -> Option<&Vec<Value>> {
    let fields = expected.as_object()?;
    if fields.len() != 1 {
        return None;
    }
    fields.get("any_of")?.as_array()
}
