//! The second stage: from text to values that satisfy the tool's schema.

use super::resolve::Resolved;
use crate::arguments::Arguments;
use crate::error::{Repair, ToolError};

pub(super) struct Decoded<'a> {
    pub call: Resolved<'a>,
    pub arguments: Arguments<'a>,
}

pub(super) fn decode<'a>(
    call: Resolved<'a>,
    text: &'a str,
    repairs: &mut Vec<Repair>,
) -> Result<Decoded<'a>, ToolError> {
    let reader = call.tool().reader(&call.session.settings().arguments);
    let needs_json = call.policy.reads_values() || !call.entry.lookups.is_empty();
    let arguments = if needs_json {
        reader.read_with_json(text, repairs)?
    } else {
        reader.read(text, repairs)?
    };
    Ok(Decoded { call, arguments })
}
