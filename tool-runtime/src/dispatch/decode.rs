//! The second stage: from text to values that satisfy the tool's schema.

use super::resolve::Resolved;
use super::terms::Terms;
use crate::arguments::Ready;
use crate::error::{Repair, ToolError};
use crate::guard::Values;
use crate::json::{self, Json, MAX_DEPTH};
use crate::messages::Setback;
use crate::schema::Schema;

pub(super) struct Decoded<'a> {
    pub call: Resolved<'a>,
    pub ready: Box<dyn Ready>,
    /// `None` unless a guard or a layer reads the values.
    pub readable: Option<Box<Readable<'a>>>,
}

/// A call's arguments as guards read them.
pub(super) struct Readable<'a> {
    json: Json<'a>,
    /// `None` where no guard would see a difference from `json`.
    with_defaults: Option<Json<'a>>,
    /// The body's values were decoded from `with_defaults`, as a person approved them.
    is_approved: bool,
}

impl<'a> Readable<'a> {
    /// What the body's values were decoded from.
    pub(super) fn decoded(&self) -> &Json<'a> {
        match &self.with_defaults {
            Some(approved) if self.is_approved => approved,
            _ => &self.json,
        }
    }
}

pub(super) fn values<'v>(readable: Option<&'v Readable<'v>>, schema: &'v Schema) -> Values<'v> {
    let json = readable.map_or(&Json::Null, |readable| &readable.json);
    Values {
        schema,
        json,
        with_defaults: readable
            .and_then(|readable| readable.with_defaults.as_ref())
            .unwrap_or(json),
        result: None,
    }
}

pub(super) fn decode<'a>(
    call: Resolved<'a>,
    text: &'a str,
    terms: &Terms,
    repairs: &mut Vec<Repair>,
) -> Result<Decoded<'a>, ToolError> {
    let tool = call.tool();
    let reader = tool.reader(&call.session.settings().arguments);
    let has_layers = !call.binding().layers.is_empty();
    if !call.is_read_by_guards() && !has_layers {
        let ready = reader.read(text, repairs)?.ready;
        return Ok(Decoded {
            call,
            ready,
            readable: None,
        });
    }
    let arguments = reader.read_with_json(text, repairs)?;
    let json = arguments.json.unwrap_or(Json::Null);
    let mut readable = Readable {
        json,
        with_defaults: None,
        is_approved: terms.approved().is_some(),
    };

    let has_paths = !tool.guards.are_plain() || !call.entry.watchers.are_plain();
    if let Some(as_sent) = terms.approved().and_then(|held| held.as_sent.as_deref())
        && let Ok(as_sent) = json::read(as_sent, MAX_DEPTH)
    {
        readable.with_defaults = Some(std::mem::replace(&mut readable.json, as_sent.into_owned()));
    } else if has_paths || has_layers || tool.question.is_some() {
        readable.with_defaults = Some(with_defaults(&tool.input, &readable.json)?);
    }
    Ok(Decoded {
        call,
        ready: arguments.ready,
        readable: Some(Box::new(readable)),
    })
}

pub(super) fn with_defaults(schema: &Schema, json: &Json<'_>) -> Result<Json<'static>, ToolError> {
    let too_large = || ToolError::setback("arguments_too_large", Setback::ArgumentsTooIntricate);
    schema
        .with_defaults(json)
        .ok_or_else(|| too_large().retryable())
}
