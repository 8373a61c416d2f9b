//! A request, and the call that should answer it.

use std::collections::HashSet;
use std::io::BufRead;

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::json::Json;
use crate::tooling::FileError;
use crate::tooling::lines::lines;

/// One line of a cases file:
///
/// ```json
/// {"id": "late", "request": "Where is ORD-000017?", "tool": "get_order", "arguments": {"order_id": "ORD-000017"}}
/// ```
///
/// `"tool": null` expects no call. Only the listed arguments are compared; `{"any_of": [..]}` lists
/// several right values, where `null` means left out. `earlier` holds calls that the model has
/// already made, as `{"name", "arguments", "result"}`, and `tools` replaces the catalog.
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

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Earlier {
    pub name: String,
    pub arguments: Value,
    pub result: Value,
}

impl Case {
    /// Reads JSON Lines. A case without an id gets its place among the cases.
    ///
    /// # Errors
    /// With the line's number, if one is no case or repeats an id.
    pub fn read(reader: impl BufRead) -> Result<Vec<Self>, FileError> {
        let (mut cases, mut ids) = (Vec::new(), HashSet::new());
        for line in lines(reader) {
            let (number, text) = line.map_err(FileError::new)?;
            let case = text.and_then(|text| {
                serde_json::from_str::<Self>(&text)
                    .map_err(|error| error.to_string().replace("line 1 ", ""))
            });
            let mut case = case.map_err(|why| {
                FileError::new(format_args!("line {number} is not a case: {why}"))
            })?;
            if case.id.is_empty() {
                case.id = (cases.len() + 1).to_string();
            }
            if !ids.insert(case.id.clone()) {
                return Err(FileError::new(format_args!(
                    "line {number} repeats the id {}",
                    case.id
                )));
            }
            cases.push(case);
        }
        Ok(cases)
    }
}

pub(super) fn matches(expected: &Value, sent: Option<&Json<'_>>) -> bool {
    match (expected, sent) {
        (Value::Object(one), _)
            if one.len() == 1
                && let Some(Value::Array(all)) = one.get("any_of") =>
        {
            all.iter().any(|expected| matches(expected, sent))
        }
        (Value::Object(fields), Some(sent @ Json::Object(_))) => fields
            .iter()
            .all(|(key, expected)| matches(expected, sent.get(key))),
        (Value::Array(all), Some(Json::Array(sent))) => {
            all.len() == sent.len()
                && all
                    .iter()
                    .zip(sent)
                    .all(|(expected, sent)| matches(expected, Some(sent)))
        }
        (_, sent) => Json::from(expected).canonical() == sent.unwrap_or(&Json::Null).canonical(),
    }
}
