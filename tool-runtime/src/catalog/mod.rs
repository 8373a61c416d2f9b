//! What the model is told: tools, their descriptions and schemas, and the roles that group them.

mod arguments;
pub(crate) mod describe;
pub(crate) mod dynamic;
mod envelope;
pub(crate) mod guard;
pub(crate) mod tool;
pub(crate) mod typed;

use std::collections::HashMap;
use std::fmt::{self, Debug, Display};
use std::marker::PhantomData;
use std::sync::Arc;

use tool_syntax::name::nearest;

pub(crate) use self::arguments::{Decoded, Reading, invalid_arguments};
pub use self::dynamic::DynamicTool;
pub use self::guard::Prerequisite;
pub use self::tool::Tool;
use crate::error::{Repair, ToolError};
use crate::text::{list, quote};

/// The tools that a model is offered, in order. Made by [`catalog!`](crate::catalog!), and cheap to clone.
///
/// `S` is the state that the tools need. A catalog holds no value of it, so it can be exported and
/// linted without a database; [`bind`](Self::bind) supplies one.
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
        self.tools.roles.iter().map(|(name, _)| name.as_str())
    }

    /// A catalog of just one role's tools. To it, the others do not exist.
    ///
    /// # Errors
    /// If there is no such role.
    pub fn role(&self, name: &str) -> Result<Self, CatalogError> {
        self.tools.role(name).map(Self::of)
    }

    /// The tools and roles of both catalogs. Roles with one name become one role.
    ///
    /// # Errors
    /// If two different tools have one name.
    pub fn merge(self, other: Self) -> Result<Self, CatalogError> {
        Tools::build(self.tools.members().chain(other.tools.members()).collect()).map(Self::of)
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
        let mut members: Vec<Member> = self.tools.members().collect();
        for tool in tools {
            members.extend(tool.into_members()?);
        }
        Tools::build(members).map(Self::of)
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

/// A tool, and a role that it belongs to.
pub(crate) type Member = (Option<String>, Arc<Tool>);

/// A catalog without its state's type. A role is one of these too, so that listing, calling and
/// suggesting names cannot disagree about what the role holds.
#[derive(Default)]
pub(crate) struct Tools {
    pub entries: Vec<Entry>,
    index: HashMap<String, usize>,
    pub roles: Vec<(String, Arc<Tools>)>,
}

#[derive(Clone)]
pub(crate) struct Entry {
    pub tool: Arc<Tool>,
    /// The sets of this tool's parameters by which other tools require it.
    pub key_sets: Vec<Vec<String>>,
}

impl Tools {
    pub(crate) fn build(members: Vec<Member>) -> Result<Arc<Self>, CatalogError> {
        let mut all = Self::default();
        for (_, tool) in &members {
            match all.get(&tool.name) {
                Some(listed) if !listed.tool.is(tool) => {
                    return Err(CatalogError::in_tool(
                        &tool.name,
                        "another tool has the same name; rename one with `name = \"..\"`",
                    ));
                }
                _ => all.add(Entry {
                    tool: tool.clone(),
                    key_sets: Vec::new(),
                }),
            }
        }
        guard::check_prerequisites(&all, "the catalog")?;
        for prerequisite in members.iter().flat_map(|(_, tool)| &tool.guards.requires) {
            let key_sets = &mut all.entries[all.index[&prerequisite.tool]].key_sets;
            let keys: Vec<String> = prerequisite.keys.keys().cloned().collect();
            if !key_sets.contains(&keys) {
                key_sets.push(keys);
            }
        }

        let mut roles: Vec<(String, Self)> = Vec::new();
        for (name, tool) in members
            .iter()
            .filter_map(|(role, tool)| Some((role.as_ref()?, tool)))
        {
            let position = roles
                .iter()
                .position(|(known, _)| known == name)
                .unwrap_or_else(|| {
                    roles.push((name.clone(), Self::default()));
                    roles.len() - 1
                });
            roles[position]
                .1
                .add(all.entries[all.index[&tool.name]].clone());
        }
        for (name, role) in roles {
            guard::check_prerequisites(&role, &format!("the role `{name}`"))?;
            all.roles.push((name, Arc::new(role)));
        }
        Ok(Arc::new(all))
    }

    fn add(&mut self, entry: Entry) {
        if !self.index.contains_key(&entry.tool.name) {
            self.index
                .insert(entry.tool.name.clone(), self.entries.len());
            self.entries.push(entry);
        }
    }

    fn members(&self) -> impl Iterator<Item = Member> {
        let in_roles = self.roles.iter().flat_map(|(name, role)| {
            role.entries
                .iter()
                .map(|entry| (Some(name.clone()), entry.tool.clone()))
        });
        self.entries
            .iter()
            .map(|entry| (None, entry.tool.clone()))
            .chain(in_roles)
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Entry> {
        self.index.get(name).map(|&index| &self.entries[index])
    }

    /// Some models put their own syntax round a name: `functions.get_rate<|channel|>commentary`.
    pub(crate) fn meant(&self, name: &str) -> Option<&Entry> {
        self.get(name).or_else(|| {
            let name = name.split_once("<|").map_or(name, |(name, _)| name).trim();
            self.get(name.strip_prefix("functions.").unwrap_or(name))
        })
    }

    /// The tool that a call is for.
    pub(crate) fn resolve(
        &self,
        name: &str,
        repair: bool,
        repairs: &mut Vec<Repair>,
    ) -> Result<&Entry, ToolError> {
        let entry = self
            .meant(name)
            .filter(|entry| repair || entry.tool.name == name);
        let entry = entry.ok_or_else(|| {
            ToolError::new("unknown_tool", self.explain_unknown(name)).retryable()
        })?;
        repairs.extend(
            (entry.tool.name != name)
                .then(|| Repair::new("", "removed a prefix or suffix from the tool's name")),
        );
        Ok(entry)
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &Tool> + Clone {
        self.entries.iter().map(|entry| &*entry.tool)
    }

    /// Says that there is no tool called `name`, and what there is.
    pub(crate) fn explain_unknown(&self, name: &str) -> String {
        let names = self.iter().map(Tool::name);
        match nearest(name, names.clone()) {
            Some(near) => format!(
                "There is no tool called {}. Did you mean {near}?",
                quote(name)
            ),
            None if self.entries.is_empty() => {
                format!("There is no tool called {}, nor any other.", quote(name))
            }
            None => format!(
                "There is no tool called {}. Use one of: {}.",
                quote(name),
                list(names)
            ),
        }
    }

    pub(crate) fn role(&self, name: &str) -> Result<Arc<Self>, CatalogError> {
        let found = self.roles.iter().find(|(known, _)| known == name);
        found
            .map(|(_, role)| role.clone())
            .ok_or_else(|| match self.roles.len() {
                0 => CatalogError::new(format!(
                    "there is no role {}: the catalog has no roles",
                    quote(name)
                )),
                _ => CatalogError::new(format!(
                    "there is no role {}; the roles are {}",
                    quote(name),
                    list(self.roles.iter().map(|role| &role.0))
                )),
            })
    }
}

impl FromIterator<Entry> for Tools {
    fn from_iter<I: IntoIterator<Item = Entry>>(entries: I) -> Self {
        let mut tools = Self::default();
        entries.into_iter().for_each(|entry| tools.add(entry));
        tools
    }
}

/// Why a catalog cannot be built or used as asked. It names the tool and the place.
#[derive(Clone, PartialEq, Eq)]
pub struct CatalogError(String);

impl CatalogError {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }

    pub(crate) fn in_tool(tool: &str, reason: impl Display) -> Self {
        Self(format!(
            "tool `{}`: {reason}",
            crate::text::shorten(tool, 128)
        ))
    }
}

impl Display for CatalogError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The same as `Display`, since it is mostly read from `unwrap` or from a `main` that returns it.
impl Debug for CatalogError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for CatalogError {}
