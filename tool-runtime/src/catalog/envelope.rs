//! Gets a call's text to JSON, through the wrappings that models put round it.

use serde::de::IgnoredAny;

use super::Reading;
use crate::error::ToolError;
use crate::json::{self, Json, ReadError};
use crate::schema::Repairs;
use crate::schema::path::Path;

pub(super) fn open<'a>(
    text: &'a str,
    reading: &Reading,
    repairs: &mut Repairs,
) -> Result<Json<'a>, ToolError> {
    let value = match json::read(text, reading.max_depth) {
        Err(ReadError::Syntax(_)) if text.trim().is_empty() => Json::Null,
        Err(ReadError::Syntax(error)) => return mend(text, &error, reading, repairs),
        Err(ReadError::TooDeep) => return Err(too_deep(reading)),
        Ok(value) => value,
    };
    match value {
        Json::Null => Ok(Json::Object(Vec::new())),
        // Each level of encoding at least doubles the backslashes, so this soon ends.
        Json::String(inner)
            if repairs.allowed
                && (inner.trim().is_empty() || inner.trim_start().starts_with(['{', '`'])) =>
        {
            repairs.add(&Path::ROOT, "decoded arguments that were encoded twice");
            open(&inner, reading, repairs).map(Json::into_owned)
        }
        value => Ok(value),
    }
}

fn mend<'a>(
    text: &'a str,
    error: &serde_json::Error,
    reading: &Reading,
    repairs: &mut Repairs,
) -> Result<Json<'a>, ToolError> {
    if let Some(inner) = unfence(text).filter(|_| repairs.allowed) {
        repairs.add(&Path::ROOT, "removed a Markdown fence");
        return open(inner, reading, repairs);
    }
    if error.is_eof() {
        let message = "The arguments end before the JSON does, so the call did not run. Send it again in full; \
                       if it is long, send less in each call.";
        return Err(ToolError::new("truncated_arguments", message).retryable());
    }
    let invalid = |message: String| Err(ToolError::new("invalid_json", message).retryable());
    match concatenated(text, reading) {
        Some(Some(only)) if repairs.allowed => {
            repairs.add(&Path::ROOT, "dropped a repeated copy of the arguments");
            Ok(only)
        }
        Some(_) => invalid(
            "The arguments hold several JSON objects. Make a separate call for each.".to_owned(),
        ),
        None => invalid(format!(
            "The arguments are not valid JSON ({error}). Send one JSON object, with keys and strings in double quotes."
        )),
    }
}

fn unfence(text: &str) -> Option<&str> {
    let inner = text.trim().strip_prefix("```")?.strip_suffix("```")?;
    Some(
        inner
            .trim_start_matches(|c: char| c.is_ascii_alphabetic())
            .trim(),
    )
    .filter(|inner| inner.starts_with('{'))
}

/// `Some` if `text` is several objects in a row, holding one of them if all are the same.
fn concatenated<'a>(text: &'a str, reading: &Reading) -> Option<Option<Json<'a>>> {
    let mut stream = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    let (mut first, mut start) = (None, 0);
    while let Some(next) = stream.next() {
        next.ok()?;
        let value = json::read(&text[start..stream.byte_offset()], reading.max_depth)
            .ok()
            .filter(|value| matches!(value, Json::Object(_)))?;
        start = stream.byte_offset();
        match &first {
            None => first = Some(value),
            Some(first) if *first == value => {}
            Some(_) => return Some(None),
        }
    }
    Some(first)
}

pub(super) fn too_large(why: String) -> ToolError {
    ToolError::new("arguments_too_large", why).retryable()
}

fn too_deep(reading: &Reading) -> ToolError {
    too_large(format!(
        "The arguments are nested more than {} levels deep. Send a flatter value.",
        reading.max_depth
    ))
}
