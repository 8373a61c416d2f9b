//! A call as the guards see it.

use std::sync::Arc;

use crate::arguments::Ready;
use crate::context::{Context, Erased};
use crate::json::Json;
use crate::pool::Pool;
use crate::schema::Schema;

/// A call whose arguments satisfy their schema, and which asks to run.
#[derive(Clone, Copy)]
pub(crate) struct Candidate<'a> {
    pub tool: &'a str,
    pub values: Values<'a>,
    /// It and the state are shared, since a sync rule may run on another thread.
    pub ready: &'a Arc<Box<dyn Ready>>,
    pub state: &'a Arc<Erased>,
    pub pool: Option<&'a Pool>,
    pub caller: Option<&'a str>,
    pub context: &'a Context,
    /// A person has approved exactly these arguments.
    pub is_approved: bool,
    /// Where receipts stand in for a conversation: the one that was sent for each dependency.
    pub receipts: Option<&'a [String]>,
    pub others: &'a dyn Others,
}

/// The other tools of a catalog.
pub(crate) trait Others: Sync {
    fn input_of(&self, tool: &str) -> Option<&Schema>;
}

/// A call's arguments as JSON, for a guard that [reads values](super::Kind::reads_values).
#[derive(Clone, Copy)]
pub(crate) struct Values<'a> {
    pub schema: &'a Schema,
    pub json: &'a Json<'a>,
}

impl Values<'_> {
    /// The value that the body gets for the parameter, in canonical form.
    pub(super) fn canonical(&self, parameter: &str) -> String {
        if let Some(sent) = self.json.get(parameter) {
            return sent.canonical();
        }
        match self
            .schema
            .parameter(parameter)
            .and_then(|found| found.node.default.as_ref())
        {
            Some(default) => Json::from(default).canonical(),
            None => Json::Null.canonical(),
        }
    }
}
