//! Makes catalogs out of catalogs: a part of one, one with another guard, one under other names or
//! in another language, and two side by side.
//!
//! Each tool keeps its watchers, so it goes on recording what the guards of its first catalog need.

use std::collections::HashSet;
use std::sync::Arc;

use tool_syntax::name;

use super::dependencies;
use super::error::{CatalogError, CatalogErrorKind};
use super::tool::{Presence, Tool};
use super::tools::{Role, Tools, WatchedTool};
use crate::guard::{Guard, Guards, Renaming, Watchers};
use crate::messages::Language;

impl Tools {
    pub(crate) fn filter(&self, mut keep: impl FnMut(&Tool) -> bool) -> Result<Self, CatalogError> {
        let kept = self.entries.iter().filter(|entry| keep(&entry.tool));
        let mut tools = Self::of(kept.cloned(), self.language);
        dependencies::check_lookups(&tools.iter().collect::<Vec<_>>(), "the filtered catalog")?;
        tools.add_roles_of(self, str::to_owned);
        Ok(tools)
    }

    pub(super) fn with_guard(&self, name: &str, guard: &Guard) -> Result<Self, CatalogError> {
        self.with_changed_guards(name, |tool, guards| {
            // The build passes over a guard whose other tool is absent, as after a filter.
            guard.kind().check(tool.signature(), self)?;
            guards.impose(guard.clone())
        })
    }

    pub(super) fn defer(&self, mut is_picked: impl FnMut(&Tool) -> bool) -> Self {
        let mut entries = self.entries.clone();
        for entry in entries.iter_mut().filter(|entry| is_picked(&entry.tool)) {
            entry.tool = Arc::new(Tool {
                presence: Presence::Deferred,
                ..entry.tool.copy()
            });
        }
        self.with_entries(entries, self.language)
    }

    pub(super) fn with_tag(&self, name: &str, tag: &str) -> Result<Self, CatalogError> {
        self.with_changed_guards(name, |_, guards| {
            guards.tags.insert(tag.to_owned());
            Ok(())
        })
    }

    fn with_changed_guards(
        &self,
        name: &str,
        change: impl Fn(&Tool, &mut Guards) -> Result<(), String>,
    ) -> Result<Self, CatalogError> {
        let Some(WatchedTool { tool, .. }) = self.get(name) else {
            return Err(CatalogError::new(
                CatalogErrorKind::NotFound,
                self.not_found(name),
            ));
        };
        let changed = tool.with_changed_guards(|guards| change(tool, guards));
        let guarded = Arc::new(changed.map_err(|reason| dependencies::refuse(tool, reason))?);

        let mut members = self.members();
        for member in &mut members {
            if member.tool.name == name {
                member.tool = guarded.clone();
            }
        }
        Ok(Self::build_beside(members, self.unjudged.clone())?.into_language(self.language))
    }

    pub(super) fn with_prefix(&self, prefix: &str) -> Result<Self, CatalogError> {
        if let Some(tied) = self.tied_to_an_absent_tool() {
            let reason = "a guard ties it to a tool that was left out of this catalog; \
                          put the prefix on before you filter";
            return Err(CatalogError::in_tool(
                CatalogErrorKind::InvalidGuard,
                tied,
                reason,
            ));
        }
        let renaming = Renaming {
            prefix,
            names: self
                .iter()
                .map(|tool| (tool.name(), format!("{prefix}{}", tool.name)))
                .collect(),
        };
        let mut entries = Vec::new();
        for WatchedTool { tool, watchers } in &self.entries {
            let suited_every_provider = name::is_valid(&tool.name);
            let tool = tool.renamed(&renaming);
            let is_valid = if suited_every_provider {
                name::is_valid(&tool.name)
            } else {
                name::is_valid_in_mcp(&tool.name)
            };
            if !is_valid {
                let reason = format!("with its prefix, a name must match {}", name::RULE);
                return Err(CatalogError::in_tool(
                    CatalogErrorKind::InvalidTool,
                    &tool.name,
                    reason,
                ));
            }
            let mut watchers = watchers.clone();
            watchers.borrowed.rename(&renaming);
            entries.push(WatchedTool {
                tool: Arc::new(tool),
                watchers,
            });
        }
        let mut tools = Self::of(entries, self.language);
        tools.add_roles_of(self, |name| renaming.name(name));
        Ok(tools)
    }

    /// [`in_language`](Self::in_language) for tools that have just been put together, and mostly need no change.
    pub(crate) fn into_language(self, language: Language) -> Self {
        if self.language == language && self.iter().all(|tool| tool.language == language) {
            return self;
        }
        self.in_language(language)
    }

    pub(crate) fn in_language(&self, language: Language) -> Self {
        let mut entries = self.entries.clone();
        for entry in &mut entries {
            if entry.tool.language != language {
                entry.tool = Arc::new(entry.tool.in_language(language));
            }
        }
        self.with_entries(entries, language)
    }

    /// `entries`, which are these tools after a change, in the roles that they have here.
    fn with_entries(&self, entries: Vec<WatchedTool>, language: Language) -> Self {
        let mut tools = Self::of(entries, language);
        tools.unjudged = self.unjudged.clone();
        tools.add_roles_of(self, str::to_owned);
        tools
    }

    /// The same tools, which also record the starts that `earlier` has under their names.
    #[cfg(feature = "mcp")]
    pub(crate) fn also_recording(
        &self,
        earlier: &std::collections::HashMap<String, Watchers>,
    ) -> Self {
        let mut entries = self.entries.clone();
        for entry in &mut entries {
            if let Some(watchers) = earlier.get(&entry.tool.name) {
                entry.watchers.absorb_starts(watchers);
            }
        }
        self.with_entries(entries, self.language)
    }

    /// The same tools for a host that hears no user, with sentences that say nothing of one.
    #[cfg(feature = "mcp")]
    pub(crate) fn without_a_user(&self) -> Result<Self, CatalogError> {
        let mut entries = self.entries.clone();
        for WatchedTool { tool, .. } in &mut entries {
            if tool.guards.listen_to_the_user() {
                let changed = tool.without_a_user().map_err(|guard| {
                    let reason = format!(
                        "nothing could meet `{guard}`, since an MCP server hears no user; \
                         add a lookup that returns the value, or `else = approval`"
                    );
                    CatalogError::in_tool(CatalogErrorKind::Unsupported, &tool.name, reason)
                })?;
                *tool = Arc::new(changed);
            }
        }
        let tools = self.with_entries(entries, self.language);
        dependencies::check_cycles(&tools.iter().collect::<Vec<_>>())?;
        Ok(tools)
    }

    /// A guard finds the calls that it watches by their tool's name, so both must be renamed at once.
    pub(crate) fn tied_to_an_absent_tool(&self) -> Option<&str> {
        let unwatched = |entry: &WatchedTool| WatchedTool {
            tool: entry.tool.clone(),
            watchers: Watchers::default(),
        };
        let mut alone = Self::of(self.entries.iter().map(unwatched), self.language);
        alone.note_watches();
        for (entry, on_its_own) in self.entries.iter().zip(&alone.entries) {
            let mut watches = entry.tool.guards.watches();
            if watches.any(|watch| self.get(watch.pattern.tool()).is_none())
                || !on_its_own.watchers.has_the_starts_of(&entry.watchers)
            {
                return Some(&entry.tool.name);
            }
        }
        None
    }

    /// Unlike a merge, it refuses even one function twice, since each has a state of its own.
    pub(crate) fn join(&self, other: &Self) -> Result<Self, CatalogError> {
        if let Some(tool) = other.iter().find(|tool| self.get(tool.name()).is_some()) {
            let reason = "both dispatchers have a tool of this name; \
                          give one catalog a prefix with `with_prefix`";
            return Err(CatalogError::in_tool(
                CatalogErrorKind::DuplicateName,
                &tool.name,
                reason,
            ));
        }
        let entries = self.entries.iter().chain(&other.entries).cloned();
        let mut tools = Self::of(entries, self.language);
        dependencies::check_catalog(&tools.iter().collect::<Vec<_>>(), &tools, &HashSet::new())?;
        tools.note_watches();
        tools.add_roles_of(self, str::to_owned);
        tools.add_roles_of(other, str::to_owned);
        Ok(tools.into_language(self.language.or(other.language)))
    }

    /// Gives each tool here the roles that it had in `source`, where `name_here` finds it.
    fn add_roles_of(&mut self, source: &Self, name_here: impl Fn(&str) -> String) {
        for role in &source.roles {
            let place = self.roles.iter().position(|own| own.name == role.name);
            let mut entries =
                place.map_or(Vec::new(), |place| self.roles[place].tools.entries.clone());
            for tool in role.tools.iter() {
                entries.extend(self.get(&name_here(tool.name())).cloned());
            }
            let mut tools = Self::of(entries, self.language);
            tools.unjudged = self.unjudged.clone();
            let role = Role {
                name: role.name.clone(),
                tools: Arc::new(tools),
            };
            match place {
                Some(place) => self.roles[place] = role,
                None => self.roles.push(role),
            }
        }
    }
}
