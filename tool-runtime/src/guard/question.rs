//! What a person is asked about a call, in the application's words.

use std::sync::Arc;

use serde_json::Value;

use super::machinery::callback::{Callback, Halt};
use super::machinery::candidate::Candidate;
use crate::arguments::from_text;
use crate::context::Context;
use crate::error::ToolError;
use crate::util::text::shorten;

const MAX_CHARACTERS: usize = 2000;

type QuestionClosure = dyn Fn(&Value, &Context) -> String + Send + Sync;

#[derive(Clone)]
pub(crate) enum Question {
    Function {
        /// The tool's parameters that the function takes.
        parameters: Vec<String>,
        callback: Callback<String>,
    },
    Closure(Arc<QuestionClosure>),
}

impl Question {
    /// `None` if it takes an optional argument that was left out.
    pub(crate) async fn word(&self, call: &Candidate<'_>) -> Result<Option<String>, ToolError> {
        let text = match self {
            Self::Function {
                parameters,
                callback,
            } => match callback.run(parameters, call).await {
                Ok(text) => text,
                Err(Halt::Absent) => return Ok(None),
                Err(Halt::Failed(error)) => return Err(error),
            },
            Self::Closure(closure) => {
                let shown = call.values.schema.without_secrets(call.values.arguments);
                let arguments = from_text(&shown.to_string());
                closure(&arguments.map_err(ToolError::internal)?, call.context)
            }
        };
        Ok(Some(shorten(&text, MAX_CHARACTERS).into_owned()))
    }
}
