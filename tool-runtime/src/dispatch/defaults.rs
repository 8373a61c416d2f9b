//! Fills in the defaults of a call's arguments, for the guards and for a person who approves it.

use crate::arguments::Reader;
use crate::error::ToolError;
use crate::json::Json;
use crate::messages::Setback;
use crate::schema::Schema;

pub(super) fn with_defaults<'a>(schema: &Schema, json: &Json<'a>) -> Result<Json<'a>, ToolError> {
    let too_large = || ToolError::setback("arguments_too_large", Setback::ArgumentsTooIntricate);
    schema
        .with_defaults(json)
        .ok_or_else(|| too_large().retryable())
}

/// The arguments with every default, so that a person sees all that will run, and a later change of
/// a default cannot change it.
pub(super) fn spelt_out(reader: &Reader<'_>, json: &Json<'_>) -> Result<String, ToolError> {
    let text = with_defaults(reader.schema, json)?.to_string();
    let filled = match reader.json(&text, &mut Vec::new()) {
        Ok(checked) => checked,
        Err(error) if error.code() == "arguments_too_large" => return Err(error),
        // A schema from elsewhere may forbid its own defaults beside the values that were sent.
        // Its tool gets only what was sent in any case.
        Err(_) => json.clone(),
    };
    Ok(filled.to_string())
}
