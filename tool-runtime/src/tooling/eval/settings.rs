//! What an eval runs with: a model, the tools and a system prompt.

use crate::agent::Endpoint;
use crate::dispatch::Dispatcher;

/// Runs cases against a model.
#[derive(Clone, Debug)]
#[must_use]
pub struct Eval {
    pub(super) endpoint: Endpoint,
    pub(super) dispatcher: Dispatcher,
    pub(super) system: String,
}
