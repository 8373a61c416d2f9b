//! The second stage: from text to values that satisfy the tool's schema.

use super::observe::Observation;
use super::resolve::Resolved;
use crate::arguments::Ready;
use crate::dispatch::defaults::with_defaults;
use crate::error::{Repair, ToolError};
use crate::guard::{Values, clean_file_paths};
use crate::json::Json;
use crate::schema::Schema;

pub(super) struct Decoded<'a> {
    pub call: &'a Resolved<'a>,
    pub ready: Box<dyn Ready>,
    /// `None` unless a guard or a layer reads the values.
    pub readable: Option<Box<Readable<'a>>>,
    /// Why it would not run, if its dispatcher did more than observe.
    pub observed: Option<Box<Observation>>,
}

/// A call's arguments as guards read them.
pub(super) struct Readable<'a> {
    /// What the body's values were decoded from.
    pub sent: Json<'a>,
    /// `None` if the schema has no defaults.
    with_defaults: Option<Json<'a>>,
    uncleaned: Option<Json<'a>>,
}

impl<'a> Readable<'a> {
    fn new(schema: &Schema, sent: Json<'a>) -> Result<Self, ToolError> {
        let filled = schema.has_defaults().then(|| with_defaults(schema, &sent));
        Ok(Self {
            with_defaults: filled.transpose()?,
            sent,
            uncleaned: None,
        })
    }

    fn arguments(&self) -> &Json<'a> {
        self.with_defaults.as_ref().unwrap_or(&self.sent)
    }
}

pub(super) fn values<'v>(readable: Option<&'v Readable<'v>>, schema: &'v Schema) -> Values<'v> {
    Values {
        schema,
        sent: readable.map_or(&Json::Null, |readable| &readable.sent),
        arguments: readable.map_or(&Json::Null, Readable::arguments),
        uncleaned: readable.and_then(|readable| readable.uncleaned.as_ref()),
        result: None,
        result_schema: None,
    }
}

pub(super) fn decode<'a>(
    call: &'a Resolved<'a>,
    text: &'a str,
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
            observed: None,
        });
    }
    let arguments = reader.read_with_json(text, repairs)?;
    let mut ready = arguments.ready;
    let mut readable = Readable::new(&tool.input, arguments.json.unwrap_or(Json::Null))?;

    let mut observed = None;
    if call.has_guarded_file_paths() {
        let mut sent = readable.sent.clone();
        let has_changed = match clean_file_paths(
            &tool.name,
            &tool.input,
            &mut sent,
            call.paths(),
            tool.language,
        ) {
            // A relative path is refused only for a guard's sake.
            Err(error) if call.session.settings().only_observes => {
                observed = Some(Observation::of(call, error.into()));
                false
            }
            cleaned => cleaned?,
        };
        if has_changed {
            // The cleaned path must satisfy the schema too, or `..` would lead out of a pattern.
            ready = reader.read(&sent.to_string(), repairs)?.ready;
            readable = Readable {
                uncleaned: Some(readable.with_defaults.unwrap_or(readable.sent)),
                ..Readable::new(&tool.input, sent)?
            };
        }
    }
    Ok(Decoded {
        call,
        ready,
        readable: Some(Box::new(readable)),
        observed,
    })
}
