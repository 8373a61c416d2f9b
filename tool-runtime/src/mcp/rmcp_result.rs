//! MCP's result of a call as an output, or as an error for the model.
//!
//! Either keeps the result as it was sent, which our own server passes on.

use std::collections::HashSet;

use rmcp::model::{CallToolResult, ErrorCode, ErrorData};
use serde_json::{Map, Value, json};

use super::block::Block;
use crate::as_sent::AsSent;
use crate::error::ToolError;
use crate::json::Json;
use crate::messages::{Language, Note, Setback};
use crate::output::{Content, Output};

/// `max_output` counts only the data of media, so their number is bounded here.
const MAX_PARTS_WITH_MEDIA: usize = 100;
/// A larger error is passed on only as its shortened message.
const MAX_ERROR_BYTES: usize = 64 << 10;

/// What a tool of our own means by it.
pub(crate) fn read(result: CallToolResult, language: Language) -> Result<Output, ToolError> {
    read_json(json!(result), language).unwrap_or_else(|| Err(error("")))
}

/// `None` if it is no result of a call.
pub(super) fn read_json(result: Value, language: Language) -> Option<Result<Output, ToolError>> {
    let Value::Object(mut fields) = result else {
        return None;
    };
    fields.retain(|_, value| !value.is_null());
    let is_error = fields.get("isError").map_or(Some(false), Value::as_bool)?;
    let blocks = match fields.shift_remove("content") {
        Some(Value::Array(blocks)) => blocks,
        None if is_error || fields.contains_key("structuredContent") => Vec::new(),
        _ => return None,
    };
    let mut parts = Vec::new();
    let mut passed_on = Vec::new();
    for block in blocks {
        let Block { json, for_a_model } = Block::read(block, language);
        passed_on.push(json);
        parts.extend(for_a_model.map(|part| match parts.len() {
            ..MAX_PARTS_WITH_MEDIA => part,
            _ => Content::text(part.text_in(language)),
        }));
    }
    let as_sent = as_sent(fields, passed_on);
    let structure = as_sent.structure();
    if is_error {
        let mut error = error(&match structure {
            Some(structure) if parts.is_empty() => structure.to_string(),
            _ => Output::from(parts).text_in(language),
        });
        if as_sent.bytes <= MAX_ERROR_BYTES {
            error = error.sent_as(as_sent);
        }
        return Some(Err(error));
    }
    let output = output(parts, structure, language);
    Some(output.map(|output| output.sent_as(as_sent)))
}

fn as_sent(mut fields: Map<String, Value>, blocks: Vec<Value>) -> AsSent {
    fields.retain(|key, _| ["structuredContent", "isError", "_meta"].contains(&key.as_str()));
    fields.insert("content".to_owned(), blocks.into());
    AsSent::new(fields.into())
}

/// The code is ours, so that a server cannot pass its error off as a guard's or as a timeout. MCP
/// does not say whether another call could succeed, so neither does this.
pub(crate) fn error(message: &str) -> ToolError {
    let error = match message.trim() {
        "" => ToolError::setback("tool_error", Setback::ServerGaveNoReason),
        _ => message.into(),
    };
    error.with_retryable(None)
}

/// What a tool of our own means by it. An internal error is hidden from the model, as any other is.
pub(crate) fn own_error(data: ErrorData) -> ToolError {
    if data.code == ErrorCode::INTERNAL_ERROR {
        return ToolError::internal(data.message);
    }
    error(&data.message).retryable_if(data.code == ErrorCode::INVALID_PARAMS)
}

fn output(
    mut parts: Vec<Content>,
    structure: Option<&Value>,
    language: Language,
) -> Result<Output, ToolError> {
    let is_text = |part: &Content| matches!(part, Content::Text(_));
    let Some(structure) = structure else {
        return Ok(if parts.is_empty() {
            Output::without_content(language.say(Note::Done))
        } else if parts.iter().all(is_text) {
            // `max_output` can cut plain text, where it would have to withhold a list of parts.
            Output::from(Output::from(parts).to_text()).of_another_server()
        } else {
            parts.into()
        });
    };
    let repeated = Repeated::in_structure(structure);
    parts.retain(|part| !repeated.has(part));
    if parts.is_empty() {
        return Output::json(structure).map(Output::of_another_server);
    }
    let text = structure.to_string();
    // A model cannot read base64, so it is spared a structure that only holds the media again.
    let is_held =
        |part: &Content| !is_text(part) && text.contains(&format!("\"{}\"", part.base64()));
    if !parts.iter().any(is_held) {
        parts.push(Content::text(text));
    }
    Ok(Output::from(parts).of_another_server())
}

/// The texts that say nothing beyond a structure: the whole of it, one of its fields, or one item of
/// such a field.
struct Repeated(HashSet<String>);

impl Repeated {
    fn in_structure(structure: &Value) -> Self {
        let fields = structure.as_object().into_iter().flat_map(Map::values);
        let mut values: Vec<&Value> = fields.chain([structure]).collect();
        let lists = values.iter().filter_map(|&value| value.as_array());
        values.extend(lists.flatten().collect::<Vec<_>>());
        Self(values.into_iter().map(canonical).collect())
    }

    fn has(&self, part: &Content) -> bool {
        let Content::Text(text) = part else {
            return false;
        };
        self.0.contains(text)
            || serde_json::from_str(text).is_ok_and(|value| self.0.contains(&canonical(&value)))
    }
}

fn canonical(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        other => Json::from(other).canonical(),
    }
}
