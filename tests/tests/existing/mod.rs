//! Tools in code that was there before: methods, shared structs, middleware and loops.

mod compose;
mod conversation;
mod flatten;
mod layers;
mod methods;
mod objects;

use serde_json::Value;
use tool_runtime::{Outcome, Session};

fn call(session: &Session, name: &str, arguments: Value) -> Outcome {
    session.call_blocking(name, &arguments.to_string())
}
