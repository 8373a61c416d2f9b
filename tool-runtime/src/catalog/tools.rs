//! A catalog's tools and roles, without the type of its state.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use tool_syntax::name::nearest;

use super::dependencies;
use super::error::{CatalogError, CatalogErrorKind};
use super::tool::Tool;
use super::unjudged::Unjudged;
use crate::error::{NextCall, Repair, ToolError};
use crate::guard::{Kind, Others, Signature, TagWatch, TaggedTools, Watchers, Windows};
use crate::messages::english::list;
use crate::messages::{Language, Mended, Refusal};
use crate::util::text::quote;

pub(crate) const SEARCH_TOOL: &str = "search_tools";
pub(crate) const CALL_TOOL: &str = "call_tool";

/// A role is one of these too, so that listing, calling and suggesting names cannot disagree about
/// what the role holds.
#[derive(Default)]
pub(crate) struct Tools {
    pub entries: Vec<WatchedTool>,
    index: HashMap<String, usize>,
    pub roles: Vec<Role>,
    /// That of each of its tools and roles too.
    pub language: Language,
    /// Only a catalog from a file has any. Each of its roles has them all.
    pub unjudged: Arc<Vec<Unjudged>>,
    pub has_deferred: bool,
    /// These two are made from `entries` at their first use, when those no longer change.
    pub(super) built_in: OnceLock<Box<BuiltIn>>,
    #[cfg(feature = "search")]
    pub(super) word_index: OnceLock<super::index::Index>,
}

/// The tools that stand in the prompt for the deferred ones.
pub(crate) struct BuiltIn {
    pub search: WatchedTool,
    /// It is only a definition. A call of it becomes the call that it carries.
    pub call: Tool,
}

pub(crate) struct Role {
    pub name: String,
    pub tools: Arc<Tools>,
}

/// A tool, and what the rest of its catalog needs of it.
#[derive(Clone)]
pub(crate) struct WatchedTool {
    pub tool: Arc<Tool>,
    /// What the guards of the whole catalog, and not only of one role, need to know of its calls.
    pub watchers: Watchers,
}

/// A tool as it is listed. One that is in several roles is listed once for each.
#[derive(Clone)]
pub(crate) struct Member {
    pub role: Option<String>,
    pub tool: Arc<Tool>,
    /// Those that it had, if it comes from a catalog. That may have been part of a larger one.
    pub watchers: Option<Watchers>,
}

impl Tools {
    pub(crate) fn of(entries: impl IntoIterator<Item = WatchedTool>, language: Language) -> Self {
        let mut tools = Self {
            language,
            ..Self::default()
        };
        for entry in entries {
            tools.add(entry);
        }
        tools
    }

    pub(crate) fn build(members: Vec<Member>) -> Result<Self, CatalogError> {
        Self::build_beside(members, Arc::default())
    }

    pub(crate) fn build_beside(
        members: Vec<Member>,
        unjudged: Arc<Vec<Unjudged>>,
    ) -> Result<Self, CatalogError> {
        let mut all = Self {
            unjudged,
            ..Self::default()
        };
        let mut new = HashSet::new();
        for Member { tool, watchers, .. } in &members {
            if all
                .get(&tool.name)
                .is_some_and(|listed| !listed.tool.is(tool))
            {
                let reason = "another tool has the same name; rename one with `name = \"..\"`";
                return Err(CatalogError::in_tool(
                    CatalogErrorKind::DuplicateName,
                    &tool.name,
                    reason,
                ));
            }
            all.add(WatchedTool {
                tool: tool.clone(),
                watchers: Watchers::default(),
            });
            match watchers {
                Some(watchers) => all.entries[all.index[&tool.name]].watchers.absorb(watchers),
                None => _ = new.insert(tool.name()),
            }
        }
        dependencies::check_catalog(&all.iter().collect::<Vec<_>>(), &all, &new)?;
        all.note_watches();
        all.roles = all.group_by_role(&members)?;
        Ok(all)
    }

    fn add(&mut self, entry: WatchedTool) {
        if !self.index.contains_key(&entry.tool.name) {
            self.index
                .insert(entry.tool.name.clone(), self.entries.len());
            self.has_deferred |= entry.tool.is_deferred();
            self.entries.push(entry);
        }
    }

    /// Puts `tool` in the place of the one with its name, among tools that have no roles yet.
    #[cfg(feature = "policy")]
    pub(crate) fn replace(&mut self, tool: Tool) {
        if let Some(&place) = self.index.get(&tool.name) {
            self.entries[place].tool = Arc::new(tool);
        }
    }

    /// A watch on a tool that is not here is passed over.
    pub(crate) fn note_watches(&mut self) {
        let tools: Vec<Arc<Tool>> = self
            .entries
            .iter()
            .map(|entry| entry.tool.clone())
            .collect();
        self.note_tags();
        for (guarded, tool) in tools.iter().enumerate() {
            for watch in tool.guards.watches() {
                let Some(&watched) = self.index.get(watch.pattern.tool()) else {
                    continue;
                };
                let (own, other) = (tool.signature(), tools[watched].signature());
                self.entries[watched].watchers.add(&watch, own, other);
                let borrowed = &mut self.entries[guarded].watchers.borrowed;
                borrowed.add(watch.pattern, own, other);
            }
        }
    }

    fn note_tags(&mut self) {
        let guards = self.iter().flat_map(|tool| tool.guards.kinds());
        let watches: Vec<TagWatch> = guards.flat_map(Kind::tag_watches).collect();
        for WatchedTool { tool, watchers } in &mut self.entries {
            for tag in &tool.guards.tags {
                watchers.add_tag(&TagWatch::for_a_conversation(tag));
                for watch in watches.iter().filter(|watch| watch.tag == *tag) {
                    watchers.add_tag(watch);
                }
            }
        }
    }

    pub(crate) fn add_tags(&self, tagged_tools: &mut TaggedTools) {
        for tool in self.iter() {
            for tag in &tool.guards.tags {
                let tools = tagged_tools.entry(tag.clone()).or_default();
                tools.insert(tool.name.clone());
            }
        }
    }

    /// Adds the windows over which the restrictions on these tools count.
    pub(crate) fn add_windows(&self, windows: &mut Windows) {
        for WatchedTool { tool, watchers } in &self.entries {
            watchers.add_windows(&tool.name, windows);
            for guard in tool.guards.kinds() {
                guard.add_windows(&tool.name, windows);
            }
        }
    }

    fn group_by_role(&self, members: &[Member]) -> Result<Vec<Role>, CatalogError> {
        let mut names: Vec<&str> = Vec::new();
        let mut by_name: HashMap<&str, Self> = HashMap::new();
        for Member { role, tool, .. } in members {
            let Some(name) = role else { continue };
            if !by_name.contains_key(name.as_str()) {
                names.push(name);
            }
            by_name
                .entry(name)
                .or_default()
                .add(self.entries[self.index[&tool.name]].clone());
        }
        let mut roles = Vec::new();
        for name in names {
            let mut tools = by_name.remove(name).unwrap_or_default();
            tools.unjudged = self.unjudged.clone();
            dependencies::check_lookups(
                &tools.iter().collect::<Vec<_>>(),
                &format!("the role `{name}`"),
            )?;
            roles.push(Role {
                name: name.to_owned(),
                tools: Arc::new(tools),
            });
        }
        Ok(roles)
    }

    /// What [`build`](Self::build) would take to make these tools again.
    pub(crate) fn members(&self) -> Vec<Member> {
        let mut members = Vec::new();
        for entry in &self.entries {
            members.push(Member {
                role: None,
                tool: entry.tool.clone(),
                watchers: Some(entry.watchers.clone()),
            });
        }
        for role in &self.roles {
            for entry in &role.tools.entries {
                members.push(Member {
                    role: Some(role.name.clone()),
                    tool: entry.tool.clone(),
                    // The tool is listed above with its watchers.
                    watchers: Some(Watchers::default()),
                });
            }
        }
        members
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &Tool> + Clone {
        self.entries.iter().map(|entry| &*entry.tool)
    }

    pub(crate) fn get(&self, name: &str) -> Option<&WatchedTool> {
        self.index.get(name).map(|&index| &self.entries[index])
    }

    /// The tool with this name, or with its [bare name](bare_name). It may be the built-in search.
    pub(crate) fn meant(&self, name: &str) -> Option<&WatchedTool> {
        if let Some(own) = self.get(name).or_else(|| self.get(bare_name(name))) {
            return Some(own);
        }
        let built_in = self.built_in().filter(|_| bare_name(name) == SEARCH_TOOL)?;
        Some(&built_in.search)
    }

    /// The tool that a call is for.
    pub(crate) fn resolve(
        &self,
        name: &str,
        may_repair: bool,
        repairs: &mut Vec<Repair>,
    ) -> Result<&WatchedTool, ToolError> {
        match self.meant(name) {
            Some(entry) if entry.tool.name == name => Ok(entry),
            Some(entry) if may_repair => {
                repairs.push(Repair::new("", Mended::ToolName, self.language));
                Ok(entry)
            }
            _ => Err(self.refusal_of(name)),
        }
    }

    fn refusal_of(&self, name: &str) -> ToolError {
        if self.is_the_carrier(name) {
            let refusal = Refusal::NotACall { tool: CALL_TOOL };
            return ToolError::refusal("invalid_arguments", refusal, self.language).retryable();
        }
        let refusal = match self.unknown(name) {
            Refusal::UnknownTool { .. } if self.has_deferred => Refusal::UnfoundTool {
                name,
                search: SEARCH_TOOL,
            },
            refusal => refusal,
        };
        let next_call = match refusal {
            Refusal::MisspeltTool { nearest, .. } if self.is_read_only(nearest) => {
                Some(NextCall::Lookup {
                    tool: nearest.to_owned(),
                })
            }
            _ => None,
        };
        ToolError::refusal("unknown_tool", refusal, self.language)
            .retryable()
            .with_next_call(next_call)
    }

    /// Whether there is a tool called `name`, and it changes nothing.
    pub(crate) fn is_read_only(&self, name: &str) -> bool {
        self.get(name)
            .is_some_and(|entry| entry.tool.is_read_only())
    }

    /// For a programmer who named a tool that is not here.
    pub(crate) fn not_found(&self, name: &str) -> String {
        Language::English.say(self.unknown(name))
    }

    /// Says that there is no tool called `name`, and what there is.
    fn unknown<'a>(&'a self, name: &'a str) -> Refusal<'a> {
        let names = self.iter().map(Tool::name);
        match nearest(name, names.clone()) {
            Some(nearest) => Refusal::MisspeltTool { name, nearest },
            None if self.entries.is_empty() => Refusal::NoTools { name },
            None => Refusal::UnknownTool {
                name,
                known: names.collect(),
            },
        }
    }

    pub(crate) fn role(&self, name: &str) -> Result<Arc<Self>, CatalogError> {
        if let Some(role) = self.roles.iter().find(|role| role.name == name) {
            return Ok(role.tools.clone());
        }
        let name = quote(name);
        let message = if self.roles.is_empty() {
            format!("there is no role {name}: the catalog has no roles")
        } else {
            let known = list(self.roles.iter().map(|role| &role.name));
            format!("there is no role {name}; the roles are {known}")
        };
        Err(CatalogError::new(CatalogErrorKind::NotFound, message))
    }
}

/// Some models put their own syntax round a name: `functions.get_rate<|channel|>commentary`.
pub(crate) fn bare_name(name: &str) -> &str {
    let bare = name.split_once("<|").map_or(name, |(bare, _)| bare).trim();
    bare.strip_prefix("functions.").unwrap_or(bare)
}

impl Others for Tools {
    fn tags(&self) -> BTreeSet<&str> {
        self.iter().flat_map(Tool::tags).collect()
    }

    fn nearest(&self, tool: &str) -> Option<&str> {
        nearest(tool, self.iter().map(Tool::name))
    }

    fn signature(&self, tool: &str) -> Option<Signature<'_>> {
        self.get(tool).map(|entry| entry.tool.signature())
    }
}
