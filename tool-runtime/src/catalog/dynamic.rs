//! A tool made at run time from a schema and a closure.

use std::fmt::{self, Debug};
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;

use super::describe::{Prose, description};
use super::error::{CatalogError, CatalogErrorKind};
use super::tool::{Effects, Origin, Tool, check_root};
use super::tools::Member;
use crate::arguments::Untyped;
use crate::context::Context;
use crate::error::ToolError;
use crate::guard::{
    Approval, Guard, Guards, Limit, MaxCalls, MaxOutput, NotAfter, Prerequisite, Question, Timeout,
};
use crate::messages::Language;
use crate::output::Output;
use crate::schema::{Schema, derive};

/// A tool that is defined at run time, and repaired, checked and guarded like any other.
///
/// Its schema keeps JSON Schema's own meaning, so an object is open unless it says otherwise.
///
/// ```
/// use tool_runtime::serde_json::json;
/// use tool_runtime::{Catalog, DynamicTool};
///
/// let schema = json!({"type": "object", "properties": {"n": {"type": "integer", "maximum": 5}}});
/// let echo = DynamicTool::new("echo", "Repeats a number.", schema, |arguments, _| async move {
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
    icons: Vec<String>,
    description: String,
    schema: Value,
    result_schema: Option<Schema>,
    /// Whether its author is at hand, to mend a default or an example that the schema refuses.
    is_own: bool,
    effects: Effects,
    allows_markup: bool,
    guards: Guards,
    question: Option<Question>,
    roles: Vec<String>,
    body: Untyped,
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
            icons: Vec::new(),
            description: description.into(),
            schema,
            result_schema: None,
            is_own: true,
            effects: Effects::default(),
            allows_markup: false,
            guards: Guards::default(),
            question: None,
            roles: Vec::new(),
            body: Untyped::new(body),
        }
    }

    /// Sets the name for people.
    pub fn title(mut self, title: impl Into<String>) -> Self {
        self.title = Some(title.into());
        self
    }

    /// Replaces the description. The guards' sentences are added to it.
    pub fn description(mut self, description: impl Into<String>) -> Self {
        self.description = description.into();
        self
    }

    /// Adds a picture for people, by its `https:` or `data:` URL.
    pub fn icon(mut self, url: impl Into<String>) -> Self {
        self.icons.push(url.into());
        self
    }

    /// Says whether it reaches beyond a closed set of things, as a web search does.
    pub fn open_world(mut self, is_open: bool) -> Self {
        self.effects.open_world = Some(is_open);
        self
    }

    /// Replaces what it says of its effects.
    #[cfg(feature = "mcp-client")]
    pub(crate) fn effects(mut self, read_only: bool, idempotent: bool, destructive: bool) -> Self {
        self.effects = Effects {
            read_only,
            idempotent,
            destructive,
            ..self.effects
        };
        self
    }

    #[cfg(feature = "mcp-client")]
    pub(crate) fn destructive_unless_read_only(mut self) -> Self {
        self.effects.destructive |= !self.effects.read_only;
        self
    }

    #[cfg(feature = "mcp-client")]
    pub(crate) fn of_another_server(mut self) -> Self {
        self.is_own = false;
        self
    }

    /// Lets guards' `return` paths be checked, if the schema can be read. It is not published.
    #[cfg(feature = "mcp-client")]
    pub(crate) fn result_schema(mut self, schema: Value) -> Self {
        self.result_schema = Schema::parse(&schema).ok();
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

    /// Its text may hold what looks like one of its own parameters, such as `<parameter name="x">`.
    /// Such a call is otherwise refused if that parameter is absent.
    pub fn allow_markup(mut self) -> Self {
        self.allows_markup = true;
        self
    }

    /// Another tool of the catalog must have succeeded first.
    pub fn requires(self, prerequisite: Prerequisite) -> Self {
        self.guard(Guard::Requires(prerequisite))
    }

    /// Another tool of the catalog must not have started.
    pub fn not_after(self, guard: NotAfter) -> Self {
        self.guard(Guard::NotAfter(guard))
    }

    /// Adds a count or a budget.
    pub fn limit(self, limit: Limit) -> Self {
        self.guard(Guard::Limit(limit))
    }

    /// Words what a person is asked, from the arguments, whenever a guard calls for approval.
    pub fn question(
        mut self,
        word: impl Fn(&Value, &Context) -> String + Send + Sync + 'static,
    ) -> Self {
        self.question = Some(Question::Closure(Arc::new(word)));
        self
    }

    /// A person must approve each call.
    pub fn approval(self) -> Self {
        self.guard(Guard::Approval(Approval::new(None)))
    }

    /// Limits the calls in one session.
    pub fn max_calls(self, calls: u32) -> Self {
        self.guard(Guard::MaxCalls(MaxCalls::new(calls)))
    }

    /// Limits the time of one call.
    pub fn timeout(self, limit: Duration) -> Self {
        self.guard(Guard::Timeout(Timeout::new(limit)))
    }

    /// Limits the size of a result.
    pub fn max_output(self, bytes: usize) -> Self {
        self.guard(Guard::MaxOutput(MaxOutput::new(bytes)))
    }

    fn guard(mut self, guard: Guard) -> Self {
        self.guards.add(guard);
        self
    }

    pub(crate) fn into_members(self) -> Result<Vec<Member>, CatalogError> {
        if let Some(reason) = self.fault() {
            return Err(CatalogError::in_tool(
                CatalogErrorKind::InvalidTool,
                &self.name,
                reason,
            ));
        }
        let input = self.input()?;
        let prose = Prose::Text(self.description);
        let tool = Arc::new(Tool {
            name: self.name,
            title: self.title,
            icons: self.icons,
            description: description(&prose, &self.guards, Language::English),
            language: Language::English,
            prose,
            input,
            output: None,
            effects: self.effects,
            allows_markup: self.allows_markup,
            guards: self.guards,
            question: self.question,
            origin: Origin::Closure {
                result: self.result_schema,
            },
            handler: Arc::new(self.body),
        });
        let mut members = Vec::new();
        for role in self.roles {
            members.push(Member {
                role: Some(role),
                tool: tool.clone(),
                watchers: None,
            });
        }
        members.push(Member {
            role: None,
            tool,
            watchers: None,
        });
        Ok(members)
    }

    fn fault(&self) -> Option<String> {
        if !tool_syntax::name::is_valid_in_mcp(&self.name) {
            return Some(format!("a name must match {}", tool_syntax::name::MCP_RULE));
        }
        if self.description.trim().is_empty() {
            return Some("it needs a description".to_owned());
        }
        if !self
            .icons
            .iter()
            .all(|url| tool_syntax::format::is_icon_url(url))
        {
            return Some("an icon needs an `https:` or a `data:` URL".to_owned());
        }
        if self.effects.read_only && self.effects.destructive {
            return Some("it cannot be both read-only and destructive".to_owned());
        }
        None
    }

    fn input(&self) -> Result<Schema, CatalogError> {
        let in_input = |error| CatalogError::in_input(&self.name, error);
        let input = Schema::parse(&self.schema).map_err(in_input)?;
        if let Err(reason) = check_root(&input) {
            return Err(CatalogError::in_tool(
                CatalogErrorKind::InvalidSchema,
                &self.name,
                reason,
            ));
        }
        if self.is_own {
            derive::check_consistency(&input).map_err(in_input)?;
        }
        Ok(input)
    }
}

impl Debug for DynamicTool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DynamicTool")
            .field("name", &self.name)
            .finish_non_exhaustive()
    }
}
