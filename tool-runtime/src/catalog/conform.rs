//! Keeps a result that breaks its tool's output schema from being sent.

use super::tool::{Origin, Tool};
use crate::error::{INVALID_OUTPUT, ToolError};
use crate::json::{self, MAX_DEPTH};
use crate::messages::Setback;
use crate::output::{Output, Repr};
use crate::schema::{Schema, Walk};

impl Tool {
    /// The result, unless it breaks the output schema, as a NaN or a `serialize_with` can make it.
    #[inline]
    pub(crate) fn conform(&self, result: Result<Output, ToolError>) -> Result<Output, ToolError> {
        // A tool from a file has no body that could keep to the schema.
        let has_a_body = !matches!(self.origin, Origin::File { .. });
        let (Some(schema), true, Ok(output)) = (&self.output, has_a_body, &result) else {
            return result;
        };
        let Some(fault) = first_fault(schema, output) else {
            return result;
        };
        tracing::error!(tool = self.name, fault, "a result broke its schema");
        let is_read_only = self.is_read_only();
        Err(ToolError::setback(
            INVALID_OUTPUT,
            Setback::InvalidOutput { is_read_only },
        ))
    }
}

/// For the log. It names the place and the keyword, and leaves out the value, which may be secret.
fn first_fault(schema: &Schema, output: &Output) -> Option<String> {
    let Repr::Json(raw) = output.repr() else {
        return Some("it is not JSON".to_owned());
    };
    let Ok(value) = json::read(raw.get(), MAX_DEPTH) else {
        return Some("it is nested too deeply".to_owned());
    };
    let budget = Walk::budget_for(raw.get().len());
    let mut walk = Walk::new(schema, &budget);
    walk.check_root(&value);
    let Some(problems) = walk.finish() else {
        return Some("it is too intricate to check".to_owned());
    };
    let first = problems.listed.first()?;
    Some(format!("`{}` breaks `{}`", first.path(), first.kind))
}
