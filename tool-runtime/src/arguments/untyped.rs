//! The handler of a tool that is made at run time: a closure that takes a `Value`.

use std::sync::Arc;

use serde_json::Value;

use super::handler::{BodyFuture, Ready, ToolHandler};
use super::rejection::{from_text, path_of};
use crate::context::{Context, Erased};
use crate::error::{Problem, ToolError};
use crate::json::Json;
use crate::messages::{Fault, Language};
use crate::output::Output;
use crate::schema::{Problems, Schema};

type Closure = dyn Fn(Value, Context) -> BodyFuture<'static> + Send + Sync;

pub(crate) struct Untyped(Arc<Closure>);

impl Untyped {
    pub(crate) fn new<F, R>(body: F) -> Self
    where
        F: Fn(Value, Context) -> R + Send + Sync + 'static,
        R: Future<Output = Result<Output, ToolError>> + Send + 'static,
    {
        Self(Arc::new(move |arguments, context| {
            Box::pin(body(arguments, context))
        }))
    }

    /// Stands in for a body that is not at hand, and gives back its arguments.
    #[cfg(feature = "tooling")]
    pub(crate) fn echo() -> Self {
        Self::new(|arguments, _| std::future::ready(Output::json(&arguments)))
    }
}

impl ToolHandler for Untyped {
    fn decode(
        &self,
        _: &Schema,
        json: &Json<'_>,
        language: Language,
    ) -> Result<Box<dyn Ready>, Problems> {
        match from_text(&json.to_string()) {
            Ok(arguments) => Ok(Box::new(ReadyClosure {
                arguments,
                body: self.0.clone(),
            })),
            // A `Value` holds any JSON but a number that is beyond a float's range.
            Err(error) => {
                let path = path_of("", &error);
                let mut problems = Problems::new(language);
                problems.add(|language| {
                    Problem::of_kind("value", path, Fault::NumberTooLarge, language)
                });
                Err(problems)
            }
        }
    }
}

struct ReadyClosure {
    arguments: Value,
    body: Arc<Closure>,
}

impl Ready for ReadyClosure {
    fn run<'a>(self: Box<Self>, _: &'a Erased, context: &'a Context) -> BodyFuture<'a> {
        (self.body)(self.arguments, context.clone())
    }
}
