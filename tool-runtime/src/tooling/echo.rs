//! The stand-in for a tool's body, where the tool has none or its own must not run.

use std::future::ready;
use std::sync::Arc;

use crate::catalog::dynamic::Untyped;
use crate::output::Output;

/// A handler that gives back the call's arguments.
pub(super) fn handler() -> Untyped {
    Untyped(Arc::new(|arguments, _| {
        Box::pin(ready(Output::json(&arguments)))
    }))
}
