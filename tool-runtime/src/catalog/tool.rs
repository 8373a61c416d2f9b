//! One tool: what is published of it, and the handler behind it.

use std::fmt::{self, Debug};

use serde_json::Value;

use super::guard::Guards;
use crate::context::{Context, Erased};
use crate::error::ToolError;
use crate::json::Json;
use crate::output::Output;
use crate::schema::stream::Sent;
use crate::schema::{Problems, Schema};
use crate::sync::BoxFuture;

/// A tool as the model is told of it.
pub struct Tool {
    pub(crate) name: String,
    pub(crate) title: Option<String>,
    pub(crate) description: String,
    pub(crate) input: Schema,
    pub(crate) output: Option<Schema>,
    pub(crate) effects: Effects,
    pub(crate) guards: Guards,
    pub(crate) origin: Origin,
    pub(crate) handler: Box<dyn Handler>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Effects {
    pub read_only: bool,
    pub idempotent: bool,
    pub destructive: bool,
}

pub(crate) enum Origin {
    /// A function, with a hash of where it is defined.
    Function(u64),
    Closure,
    /// A catalog file, with what it says beyond the schemas. Its guards are known of but not run.
    #[cfg_attr(not(feature = "tooling"), expect(dead_code))]
    File {
        annotations: Option<Value>,
        guards: Option<Box<Guards>>,
    },
}

impl Tool {
    /// The name that the model calls it by.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name for people, if it has one.
    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    /// The doc comment, the errors and the guards' sentences, as the model reads them.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// The schema that every call is checked against.
    pub fn input_schema(&self) -> &Schema {
        &self.input
    }

    /// The schema of the result, if the result is JSON.
    pub fn output_schema(&self) -> Option<&Schema> {
        self.output.as_ref()
    }

    /// Whether it changes nothing.
    pub fn is_read_only(&self) -> bool {
        self.effects.read_only
    }

    /// Whether repeating a call does no more than making it once. Read-only tools are.
    pub fn is_idempotent(&self) -> bool {
        self.effects.idempotent || self.effects.read_only
    }

    /// Whether it may do what cannot be undone.
    pub fn is_destructive(&self) -> bool {
        self.effects.destructive
    }

    pub(super) fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || matches!((&self.origin, &other.origin), (Origin::Function(a), Origin::Function(b)) if a == b)
    }

    /// `None` for a tool from a file that does not say.
    pub(crate) fn known_guards(&self) -> Option<&Guards> {
        match &self.origin {
            Origin::File { guards, .. } => guards.as_deref(),
            _ => Some(&self.guards),
        }
    }

    pub(crate) fn has_secrets(&self) -> bool {
        self.input
            .root()
            .properties
            .iter()
            .any(|property| property.node.sensitive)
    }
}

impl Debug for Tool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tool")
            .field("name", &self.name)
            .finish_non_exhaustive()
    }
}

/// A tool's body. It does nothing until it is polled.
pub(crate) type Running<'a> = BoxFuture<'a, Result<Output, ToolError>>;

/// Turns arguments into a call that is ready to run.
pub(crate) trait Handler: Send + Sync {
    /// Checks and decodes in one pass. `None` hands over to the full check.
    fn stream(&self, _: Sent<'_>) -> Option<Box<dyn Ready>> {
        None
    }

    /// [`stream`](Self::stream) and [`Ready::run`] in one, which saves the box.
    fn start<'a>(&self, _: Sent<'_>, _state: &'a Erased, _: &'a Context) -> Option<Running<'a>> {
        None
    }

    /// [`start`](Self::start) short of the body, for the benchmark.
    fn accepts(&self, _: Sent<'_>) -> bool {
        false
    }

    /// Decodes arguments that have passed the full check.
    fn decode(&self, schema: &Schema, arguments: &Json<'_>) -> Result<Box<dyn Ready>, Problems>;
}

pub(crate) trait Ready: Send + Sync {
    /// The decoded value of a parameter, for a rule.
    fn argument(&self, _index: usize) -> Option<&Erased> {
        None
    }

    fn run<'a>(self: Box<Self>, state: &'a Erased, context: &'a Context) -> Running<'a>;
}
