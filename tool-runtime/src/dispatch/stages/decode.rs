//! The second stage: from text to values that satisfy the tool's schema.

use super::resolve::Resolved;
use crate::arguments::Ready;
use crate::dispatch::defaults::with_defaults;
use crate::dispatch::terms::Terms;
use crate::error::{Repair, ToolError};
use crate::guard::Values;
use crate::json::{self, Json, MAX_DEPTH};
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
    with_defaults: Json<'a>,
    /// The body's values were decoded from `with_defaults`, as a person approved them.
    is_approved: bool,
}

impl<'a> Readable<'a> {
    /// What the body's values were decoded from.
    pub(super) fn decoded(&self) -> &Json<'a> {
        if self.is_approved {
            &self.with_defaults
        } else {
            &self.json
        }
    }
}

pub(super) fn values<'v>(readable: Option<&'v Readable<'v>>, schema: &'v Schema) -> Values<'v> {
    Values {
        schema,
        json: readable.map_or(&Json::Null, |readable| &readable.json),
        with_defaults: readable.map_or(&Json::Null, |readable| &readable.with_defaults),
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
    let is_approved = terms.approved().is_some();
    let readable = if let Some(as_sent) = terms
        .approved()
        .and_then(|approved| approved.as_sent.as_deref())
        && let Ok(as_sent) = json::read(as_sent, MAX_DEPTH)
    {
        Readable {
            json: as_sent.into_owned(),
            with_defaults: json,
            is_approved,
        }
    } else {
        Readable {
            with_defaults: with_defaults(&tool.input, &json)?,
            json,
            is_approved,
        }
    };
    Ok(Decoded {
        call,
        ready: arguments.ready,
        readable: Some(Box::new(readable)),
    })
}
