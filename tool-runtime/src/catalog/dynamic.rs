//! A tool made at run time from a schema and a closure.

use std::fmt::{self, Debug};
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use tool_syntax::docs::Docs;

use super::guard::{Approval, Guards, Prerequisite, millis};
use super::tool::{Effects, Handler, Origin, Ready, Running, Tool};
use super::{CatalogError, Member, describe, typed};
use crate::context::{Context, Erased};
use crate::error::{Problem, ToolError};
use crate::json::Json;
use crate::output::Output;
use crate::schema::node::Types;
use crate::schema::{Problems, Schema};
use crate::sync::BoxFuture;

type Closure =
    dyn Fn(Value, Context) -> BoxFuture<'static, Result<Output, ToolError>> + Send + Sync;

/// A tool that is defined at run time, and repaired, checked and guarded like any other.
///
/// Its schema keeps JSON Schema's own meaning, so an object is open unless it says otherwise.
///
/// ```
/// use tool_runtime::serde_json::json;
/// use tool_runtime::{Catalog, DynamicTool};
///
/// let schema = json!({"type": "object", "properties": {"n": {"type": "integer", "maximum": 5}}});
/// let echo = DynamicTool::new("echo", "Repeats a small number.", schema, |arguments, _| async move {
///     Ok(arguments["n"].to_string().into())
/// });
/// let session = Catalog::new().with_tool(echo.read_only())?.bind(()).session();
/// assert_eq!(session.call_blocking("echo", r#"{"n":"4"}"#).to_text(), "4");
/// assert!(!session.call_blocking("echo", r#"{"n":9}"#).is_ok());
/// # Ok::<(), tool_runtime::CatalogError>(())
/// ```
#[must_use]
pub struct DynamicTool {
    name: String,
    title: Option<String>,
    description: String,
    schema: Value,
    effects: Effects,
    guards: Guards,
    roles: Vec<String>,
    body: Arc<Closure>,
}

impl DynamicTool {
    /// A tool whose `body` gets arguments that satisfy `schema`.
    pub fn new<F, R>(
        name: impl Into<String>,
        description: impl Into<String>,
        schema: Value,
        body: F,
    ) -> Self
    where
        F: Fn(Value, Context) -> R + Send + Sync + 'static,
        R: Future<Output = Result<Output, ToolError>> + Send + 'static,
    {
        Self {
            name: name.into(),
            title: None,
            description: description.into(),
            schema,
            effects: Effects::default(),
            guards: Guards::default(),
            roles: Vec::new(),
            body: Arc::new(move |arguments, context| Box::pin(body(arguments, context))),
        }
    }

    /// Sets the name for people.
    pub fn title(mut self, title: impl Into<String>) -> Self {
        self.title = Some(title.into());
        self
    }

    /// Puts the tool in a role. Repeat it for several.
    pub fn role(mut self, role: impl Into<String>) -> Self {
        self.roles.push(role.into());
        self
    }

    /// It changes nothing.
    pub fn read_only(mut self) -> Self {
        self.effects.read_only = true;
        self
    }

    /// Repeating a call does no more than making it once.
    pub fn idempotent(mut self) -> Self {
        self.effects.idempotent = true;
        self
    }

    /// It may do what cannot be undone.
    pub fn destructive(mut self) -> Self {
        self.effects.destructive = true;
        self
    }

    /// Another tool of the catalog must have succeeded first.
    pub fn requires(mut self, prerequisite: Prerequisite) -> Self {
        self.guards.requires.push(prerequisite);
        self
    }

    /// A person must approve each call.
    pub fn approval(mut self) -> Self {
        self.guards.approval = Some(Approval::default());
        self
    }

    /// Limits the calls in one session.
    pub fn max_calls(mut self, calls: u32) -> Self {
        self.guards.max_calls = Some(calls);
        self
    }

    /// Limits the time of one call.
    pub fn timeout(mut self, limit: Duration) -> Self {
        self.guards.timeout_ms = Some(millis(limit));
        self
    }

    /// Limits the size of a result.
    pub fn max_output(mut self, bytes: usize) -> Self {
        self.guards.max_output = Some(bytes);
        self
    }

    pub(super) fn into_members(self) -> Result<Vec<Member>, CatalogError> {
        let refuse = |reason: &dyn fmt::Display| CatalogError::in_tool(&self.name, reason);
        if !tool_syntax::name::is_valid(&self.name) {
            return Err(refuse(&format_args!(
                "a name must match {}",
                tool_syntax::name::RULE
            )));
        }
        if self.description.trim().is_empty() {
            return Err(refuse(&"it needs a description"));
        }
        if self.effects.read_only && self.effects.destructive {
            return Err(refuse(&"it cannot be both read-only and destructive"));
        }
        let input = Schema::parse(&self.schema).map_err(|error| refuse(&error))?;
        check_root(&input).map_err(|reason| refuse(&reason))?;
        if let Some(error) = crate::schema::derive::contradictions(&input).first() {
            return Err(refuse(error));
        }
        let description = describe::description(
            Docs {
                summary: self.description,
                ..Docs::default()
            },
            &[],
            &self.guards,
        );
        let Self {
            name,
            title,
            effects,
            guards,
            body,
            ..
        } = self;
        let handler = Box::new(Untyped(body));
        let tool = Arc::new(Tool {
            name,
            title,
            description,
            input,
            output: None,
            effects,
            guards,
            origin: Origin::Closure,
            handler,
        });
        Ok(self
            .roles
            .into_iter()
            .map(Some)
            .chain([None])
            .map(|role| (role, tool.clone()))
            .collect())
    }
}

impl Debug for DynamicTool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DynamicTool")
            .field("name", &self.name)
            .finish_non_exhaustive()
    }
}

/// Providers fail the whole request over a root that is anything but a plain object.
pub(crate) fn check_root(input: &Schema) -> Result<(), &'static str> {
    let is_plain = input.root().types == Types::OBJECT && input.root().in_place().next().is_none();
    is_plain
        .then_some(())
        .ok_or("the schema's root must have `\"type\": \"object\"` and no `anyOf`, `oneOf`, `allOf` or `not`")
}

pub(crate) struct Untyped(pub Arc<Closure>);

impl Handler for Untyped {
    fn decode(&self, _: &Schema, arguments: &Json<'_>) -> Result<Box<dyn Ready>, Problems> {
        match typed::from_text(&arguments.to_string()) {
            Ok(arguments) => Ok(Box::new(Call {
                arguments,
                body: self.0.clone(),
            })),
            Err(error) => {
                let listed = vec![Problem::new(
                    "value",
                    typed::problem("", false, &error).path(),
                    "is too large a number; send a smaller one",
                )];
                Err(Problems {
                    listed,
                    unlisted: 0,
                })
            }
        }
    }
}

struct Call {
    arguments: Value,
    body: Arc<Closure>,
}

impl Ready for Call {
    fn run<'a>(self: Box<Self>, _: &'a Erased, context: &'a Context) -> Running<'a> {
        (self.body)(self.arguments, context.clone())
    }
}
