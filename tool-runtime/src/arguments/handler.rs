//! What stands behind a tool: a function or a closure, with its types erased.

use crate::context::{Context, Erased};
use crate::error::ToolError;
use crate::json::Json;
use crate::messages::Language;
use crate::output::Output;
use crate::schema::stream::Input;
use crate::schema::{Problems, Schema};
use crate::util::sync::BoxFuture;

/// A tool's body. It does nothing until it is polled.
pub(crate) type BodyFuture<'a> = BoxFuture<'a, Result<Output, ToolError>>;

/// Turns arguments into a call that is ready to run.
pub(crate) trait ToolHandler: Send + Sync {
    /// Checks and decodes in one pass. `None` hands over to the full path.
    fn stream(&self, _: Input<'_>) -> Option<Box<dyn Ready>> {
        None
    }

    /// Whether [`stream`](Self::stream) would succeed. The benchmark times this.
    #[cfg(feature = "__fast-path-probe")]
    fn accepts(&self, _: Input<'_>) -> bool {
        false
    }

    /// Whether its body belongs off the executor.
    fn blocks(&self) -> bool {
        false
    }

    /// Decodes arguments that have passed the full check.
    fn decode(
        &self,
        schema: &Schema,
        json: &Json<'_>,
        language: Language,
    ) -> Result<Box<dyn Ready>, Problems>;
}

/// A body, with the values that it will take.
pub(crate) trait Ready: Send + Sync {
    /// Lends the value of a parameter to a rule.
    fn value(&self, _: &Schema, _name: &str) -> Option<&Erased> {
        None
    }

    fn run<'a>(self: Box<Self>, state: &'a Erased, context: &'a Context) -> BodyFuture<'a>;
}
