//! Gets a call's text to JSON, through the wrappings that models put round it.

use serde::de::IgnoredAny;

use super::options::Options;
use super::rejection::too_large;
use crate::error::ToolError;
use crate::json::{self, Json, ReadError};
use crate::messages::{Language, Mended, Refusal};
use crate::schema::Repairs;
use crate::schema::path::ValuePath;

pub(super) fn open<'a>(
    text: &'a str,
    options: &Options,
    repairs: &mut Repairs,
) -> Result<Json<'a>, ToolError> {
    let value = match json::read(text, options.max_depth) {
        Ok(value) => value,
        Err(ReadError::Syntax(_)) if text.trim().is_empty() => Json::Null,
        Err(ReadError::Syntax(error)) => return mend(text, &error, options, repairs),
        Err(ReadError::TooDeep) => {
            let refusal = Refusal::ArgumentsTooDeep {
                max_depth: options.max_depth,
            };
            return Err(too_large(refusal, repairs.language));
        }
    };
    match value {
        Json::Null => Ok(Json::Object(Vec::new())),
        // Each level of encoding at least doubles the backslashes, so this soon ends.
        Json::String(inner) if repairs.allowed && looks_like_arguments(&inner) => {
            repairs.add(&ValuePath::ROOT, Mended::EncodedTwice);
            open(&inner, options, repairs).map(Json::into_owned)
        }
        value => Ok(value),
    }
}

/// The text of the object that `text` stands for, if it stands for one.
pub(crate) fn unwrapped(text: &str, options: &Options) -> Option<String> {
    if text.len() > options.max_bytes {
        return None;
    }
    let mut repairs = Repairs::new(options.repair, options.max_depth, Language::English);
    let value = open(text, options, &mut repairs).ok()?;
    value.is_object().then(|| value.to_string())
}

fn looks_like_arguments(text: &str) -> bool {
    let text = text.trim();
    text.is_empty() || text.starts_with(['{', '`'])
}

/// For text that is not one JSON value.
fn mend<'a>(
    text: &'a str,
    error: &serde_json::Error,
    options: &Options,
    repairs: &mut Repairs,
) -> Result<Json<'a>, ToolError> {
    if repairs.allowed
        && let Some(inner) = unfence(text)
    {
        repairs.add(&ValuePath::ROOT, Mended::Fence);
        return open(inner, options, repairs);
    }
    if error.is_eof() {
        let refusal = Refusal::ArgumentsTruncated;
        return Err(
            ToolError::refusal("truncated_arguments", refusal, repairs.language).retryable(),
        );
    }
    let refusal = match objects_in_a_row(text, options) {
        Some(ValueRow::Copies(only)) if repairs.allowed => {
            repairs.add(&ValuePath::ROOT, Mended::RepeatedArguments);
            return Ok(only);
        }
        Some(_) => Refusal::SeveralObjects,
        None => Refusal::InvalidJson {
            cause: error,
            mistake: json::first_mistake(text),
        },
    };
    Err(ToolError::refusal("invalid_json", refusal, repairs.language).retryable())
}

/// The object inside a Markdown code block.
fn unfence(text: &str) -> Option<&str> {
    let inner = text.trim().strip_prefix("```")?.strip_suffix("```")?;
    let without_language = inner
        .trim_start_matches(|c: char| c.is_ascii_alphabetic())
        .trim();
    without_language
        .starts_with('{')
        .then_some(without_language)
}

enum ValueRow<'a> {
    Copies(Json<'a>),
    Different,
}

/// `None` if `text` is anything but objects, one after another.
fn objects_in_a_row<'a>(text: &'a str, options: &Options) -> Option<ValueRow<'a>> {
    let mut stream = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    let mut first = None;
    let mut start = 0;
    while let Some(next) = stream.next() {
        next.ok()?;
        let value = json::read(&text[start..stream.byte_offset()], options.max_depth).ok()?;
        if !value.is_object() {
            return None;
        }
        start = stream.byte_offset();
        match &first {
            None => first = Some(value),
            Some(first) if *first == value => {}
            Some(_) => return Some(ValueRow::Different),
        }
    }
    first.map(ValueRow::Copies)
}
