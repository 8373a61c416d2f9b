//! The catalog as users hold it, with the type of its state.

use std::fmt::{self, Debug};
use std::marker::PhantomData;
use std::sync::Arc;

use super::dynamic::DynamicTool;
use super::error::CatalogError;
use super::tool::Tool;
use super::tools::Tools;
use crate::guard::IntoGuard;
use crate::messages::Language;

/// The tools that a model is offered, in order. Made by [`catalog!`](crate::catalog!), and cheap
/// to clone.
///
/// `S` is the state that the tools need. A catalog holds no value of it, so it can be exported and
/// linted without a database; [`bind`](Self::bind) supplies one.
///
/// ```
/// use tool_runtime::{catalog, tool};
///
/// /// Tells the time.
/// #[tool(read_only)]
/// fn now() -> &'static str {
///     "12:00"
/// }
///
/// let catalog = catalog![now]?.with_prefix("clock_")?;
/// let names: Vec<&str> = catalog.tools().map(|tool| tool.name()).collect();
/// assert_eq!(names, ["clock_now"]);
///
/// let session = catalog.bind(()).session();
/// assert_eq!(session.call_blocking("clock_now", "{}").to_text(), "12:00");
/// # Ok::<(), tool_runtime::CatalogError>(())
/// ```
pub struct Catalog<S = ()> {
    pub(crate) tools: Arc<Tools>,
    state: PhantomData<fn(S)>,
}

impl<S> Catalog<S> {
    /// A catalog with no tools, to [add](Self::with_tool) to.
    pub fn new() -> Self {
        Self::of(Arc::default())
    }

    pub(crate) fn of(tools: Arc<Tools>) -> Self {
        Self {
            tools,
            state: PhantomData,
        }
    }

    /// The tools, in the order listed.
    pub fn tools(&self) -> impl ExactSizeIterator<Item = &Tool> {
        self.tools.iter()
    }

    /// The tool with exactly this name.
    pub fn tool(&self, name: &str) -> Option<&Tool> {
        self.tools.get(name).map(|entry| &*entry.tool)
    }

    /// The names of the roles, in the order listed.
    pub fn roles(&self) -> impl ExactSizeIterator<Item = &str> {
        self.tools.roles.iter().map(|role| role.name.as_str())
    }

    /// A catalog of just one role's tools. To it, the others do not exist.
    ///
    /// # Errors
    /// If there is no such role.
    pub fn role(&self, name: &str) -> Result<Self, CatalogError> {
        self.tools.role(name).map(Self::of)
    }

    /// A catalog of the tools that `keep` accepts, in the roles that they had.
    ///
    /// ```
    /// # use tool_runtime::{Tool, catalog, tool};
    /// # /// Reads.
    /// # #[tool(read_only)] fn read() {}
    /// # /// Writes.
    /// # #[tool] fn write() {}
    /// let readers = catalog![read, write]?.filter(Tool::is_read_only)?;
    /// assert!(readers.tool("write").is_none());
    /// # Ok::<(), tool_runtime::CatalogError>(())
    /// ```
    ///
    /// # Errors
    /// If a tool that is kept requires one that is not.
    pub fn filter(&self, keep: impl FnMut(&Tool) -> bool) -> Result<Self, CatalogError> {
        Ok(Self::of(Arc::new(self.tools.filter(keep)?)))
    }

    /// The same tools, of which those that `is_picked` accepts are now [deferred](Tool::is_deferred).
    #[must_use]
    pub fn defer(&self, is_picked: impl FnMut(&Tool) -> bool) -> Self {
        Self::of(Arc::new(self.tools.defer(is_picked)))
    }

    /// The five tools that best fit `query`, deferred or not, best first. It is the ranking that a
    /// model's search gets. There are fewer if fewer share a word with `query`.
    ///
    /// ```
    /// # use tool_runtime::{catalog, tool};
    /// /// Tells the time.
    /// #[tool(read_only)]
    /// fn now() {}
    ///
    /// assert_eq!(catalog![now]?.search("What time is it?")[0].name(), "now");
    /// # Ok::<(), tool_runtime::CatalogError>(())
    /// ```
    #[cfg(feature = "search")]
    pub fn search(&self, query: &str) -> Vec<&Tool> {
        self.tools.best(query)
    }

    /// The same tools with `prefix` before each name, such as `"billing_"`.
    ///
    /// Guards, their sentences and their refusals follow. So does a name in a tool's own
    /// description, if it is a link, is in backticks or has an underscore. Parameters' docs, the
    /// names of shared limits and of facts, and what bodies return stay as they are.
    ///
    /// # Errors
    /// If a name becomes invalid or too long, or a guard ties a tool to one that a filter or a role
    /// has left out.
    pub fn with_prefix(&self, prefix: &str) -> Result<Self, CatalogError> {
        Ok(Self::of(Arc::new(self.tools.with_prefix(prefix)?)))
    }

    /// The same tools, with every sentence that the library writes in `language`.
    ///
    /// Tools that are added later follow it. When two catalogs are merged, the first language that
    /// is not English holds for both. [`Language`] has an example.
    #[must_use]
    pub fn with_language(&self, language: Language) -> Self {
        Self::of(Arc::new(self.tools.in_language(language)))
    }

    /// The tools and roles of both catalogs. Roles with one name become one role.
    ///
    /// # Errors
    /// If two different tools have one name.
    pub fn merge(self, other: Self) -> Result<Self, CatalogError> {
        let mut members = self.tools.members();
        members.extend(other.tools.members());
        let language = self.tools.language.or(other.tools.language);
        let tools = Tools::build(members)?.into_language(language);
        Ok(Self::of(Arc::new(tools)))
    }

    /// Adds a guard to the tool `name`. The guard may name any tool of the catalog, wherever that
    /// tool came from.
    ///
    /// Give the guard as text, spelt as in `#[tool(..)]` with the names that the model sees, or as
    /// one of the [builders](crate::guard). It only tightens: a tool that already has a `timeout`,
    /// a `max_output`, a `max_calls` or an `approval` keeps the stricter one, and a dispatcher's
    /// default goes on holding.
    ///
    /// ```
    /// # use tool_runtime::{catalog, tool};
    /// # /// Reads the inbox.
    /// # #[tool(read_only)] fn read_inbox() {}
    /// # /// Uploads a file.
    /// # #[tool] fn upload() {}
    /// let (mail, files) = (catalog![read_inbox]?, catalog![upload]?);
    /// let catalog = mail.merge(files)?.with_guard("upload", "not_after(read_inbox)")?;
    ///
    /// let session = catalog.bind(()).session();
    /// assert_eq!(session.call_blocking("read_inbox", "{}").code(), "ok");
    /// assert_eq!(session.call_blocking("upload", "{}").code(), "precondition_failed");
    /// # Ok::<(), tool_runtime::CatalogError>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such tool, the text is no declaration, or the guard cannot be enforced.
    pub fn with_guard(self, name: &str, guard: impl IntoGuard) -> Result<Self, CatalogError> {
        let guard = guard.into_guard();
        let guard = guard.map_err(|error| CatalogError::in_guard(name, error))?;
        Ok(Self::of(Arc::new(self.tools.with_guard(name, &guard)?)))
    }

    /// Gives the tool `name` a tag, as `#[tool(tag(..))]` does. Each `tagged(..)` of the catalog that
    /// names the tag then covers the tool.
    ///
    /// # Errors
    /// If there is no such tool, or the tag is no valid name.
    pub fn with_tag(self, name: &str, tag: &str) -> Result<Self, CatalogError> {
        Ok(Self::of(Arc::new(self.tools.with_tag(name, tag)?)))
    }

    /// Adds a tool that is defined at run time.
    ///
    /// # Errors
    /// If its name is invalid or taken, its schema cannot be enforced, or a prerequisite is missing.
    pub fn with_tool(self, tool: DynamicTool) -> Result<Self, CatalogError> {
        self.with_tools([tool])
    }

    /// Adds several at once, which may require each other in any order.
    ///
    /// # Errors
    /// As [`with_tool`](Self::with_tool).
    pub fn with_tools(
        self,
        tools: impl IntoIterator<Item = DynamicTool>,
    ) -> Result<Self, CatalogError> {
        let mut members = self.tools.members();
        for tool in tools {
            members.extend(tool.into_members()?);
        }
        let tools = Tools::build(members)?.into_language(self.tools.language);
        Ok(Self::of(Arc::new(tools)))
    }
}

impl<S> Clone for Catalog<S> {
    fn clone(&self) -> Self {
        Self::of(self.tools.clone())
    }
}

impl<S> Default for Catalog<S> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S> Debug for Catalog<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list()
            .entries(self.tools().map(Tool::name))
            .finish()
    }
}
