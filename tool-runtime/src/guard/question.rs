//! What a person is asked about a call, in the application's words.

use std::sync::Arc;

use serde_json::Value;

use super::callback::{Callback, Halt};
use super::candidate::Candidate;
use crate::arguments::from_text;
use crate::context::Context;
use crate::error::ToolError;
use crate::text::shorten;

const MAX_CHARACTERS: usize = 2000;

type Closure = dyn Fn(&Value, &Context) -> String + Send + Sync;

#[derive(Clone)]
pub(crate) enum Question {
    Function(Callback<String>),
    Closure(Arc<Closure>),
}

impl Question {
    /// `None` if it takes an optional argument that was left out.
    pub(crate) async fn word(&self, call: &Candidate<'_>) -> Result<Option<String>, ToolError> {
        let text = match self {
            Self::Function(callback) => match callback.run(call).await {
                Ok(text) => text,
                Err(Halt::Absent) => return Ok(None),
                Err(Halt::Failed(error)) => return Err(error),
            },
            Self::Closure(closure) => {
                let arguments = from_text(&call.values.with_defaults.to_string());
                closure(&arguments.map_err(ToolError::internal)?, call.context)
            }
        };
        Ok(Some(shorten(&text, MAX_CHARACTERS).into_owned()))
    }
}
