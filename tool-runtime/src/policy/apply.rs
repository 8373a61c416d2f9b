//! Applies a policy to a catalog, and finds each mistake that only the two together show.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use serde_json::json;
use tool_syntax::name::{nearest, suggest};

use super::document::{Policy, PolicyTool};
use super::error::PolicyError;
use super::source::Placed;
use crate::catalog::{Catalog, CatalogError, DynamicTool, Member, Tool, Tools, WatchedTool};
use crate::guard::{Guard, Kind, Others, Renaming, Watchers};

impl<S> Catalog<S> {
    /// The same catalog with what `policy` says of its tools. Those that it does not name stay as they
    /// are, apart from the guards of their tags. The [`policy`](crate::policy) module has an example.
    ///
    /// # Errors
    /// If the policy names a tool, an argument or a tag that there is not, or cannot be enforced.
    pub fn with_policy(self, policy: &Policy) -> Result<Self, PolicyError> {
        Ok(Self::of(Arc::new(
            Application::new(policy, &self.tools)?.finish()?,
        )))
    }
}

struct Application<'a> {
    policy: &'a Policy,
    original: &'a Tools,
    /// What the catalog is made of again. A tool in it is as it was, apart from its name.
    members: Vec<Member>,
    /// Each tool as it is so far.
    revised: Tools,
    /// The names of the tools that are left out in the end.
    absent: HashSet<String>,
}

impl<'a> Application<'a> {
    fn new(policy: &'a Policy, original: &'a Tools) -> Result<Self, PolicyError> {
        let mut members = renamed_members(policy, original)?;
        let mut revised = Vec::new();
        let mut absent = HashSet::new();
        let entries: HashMap<&str, &PolicyTool> =
            policy.tools.iter().map(|own| (own.name(), own)).collect();
        for member in members.iter().filter(|member| member.role.is_none()) {
            revised.push(match entries.get(member.tool.name()) {
                Some(entry) => Arc::new(entry.revise(&member.tool)?),
                None => member.tool.clone(),
            });
        }
        for entry in policy.tools.iter().filter(|entry| entry.is_absent) {
            absent.insert(entry.name().to_owned());
            if revised.iter().all(|tool| tool.name() != entry.name()) {
                let stand_in = stand_in(entry).map_err(|error| entry.error(error))?;
                revised.extend(stand_in.iter().map(|member| member.tool.clone()));
                members.extend(stand_in);
            }
        }
        let unwatched = revised.into_iter().map(|tool| WatchedTool {
            tool,
            watchers: Watchers::default(),
        });
        Ok(Self {
            policy,
            original,
            members,
            revised: Tools::of(unwatched, original.language),
            absent,
        })
    }

    fn finish(mut self) -> Result<Tools, PolicyError> {
        self.check_tags()?;
        for entry in &self.policy.tools {
            for guard in &entry.guards {
                self.impose(entry.name(), guard)?;
            }
        }
        for tag in &self.policy.tags {
            let tagged = self
                .revised
                .iter()
                .filter(|tool| tool.tags().any(|own| own == tag.name.value));
            for name in tagged.map(|tool| tool.name.clone()).collect::<Vec<_>>() {
                for guard in &tag.guards {
                    self.impose(&name, guard)?;
                }
            }
        }
        self.leave_out_dependents();
        let in_place = |error: CatalogError| self.in_place(&error);
        let built = Tools::build_beside(self.final_members(), self.original.unjudged.clone())
            .map_err(in_place)?;
        let mut offered = built
            .filter(|tool| !self.absent.contains(tool.name()))
            .map_err(in_place)?;
        offered.unjudged = built.unjudged.clone();
        Ok(offered.into_language(self.original.language))
    }

    fn check_tags(&self) -> Result<(), PolicyError> {
        let given = self.revised.tags();
        for Placed { value, place } in self.policy.tags.iter().map(|tag| &tag.name) {
            if !given.contains(value.as_str()) {
                let hint = suggest(value, given.iter().copied());
                return Err(place.error(format!("no tool has the tag `{value}`; {hint}")));
            }
        }
        // A tool with a misspelt tag would go without the guards that were meant for it.
        let used = self.tags_in_use();
        for Placed { value, place } in self.policy.tools.iter().flat_map(|entry| &entry.tags) {
            let alike = used
                .iter()
                .filter(|tag| tag.len().abs_diff(value.len()) <= 1);
            if !used.contains(value)
                && let Some(meant) = nearest(value, alike.map(String::as_str))
            {
                return Err(place.error(format!(
                    "nothing uses the tag `{value}`; did you mean `{meant}`?"
                )));
            }
        }
        Ok(())
    }

    /// Those that have guards or are named by one, and that a tool has.
    fn tags_in_use(&self) -> BTreeSet<String> {
        let of_tools = self.policy.tools.iter().flat_map(|entry| &entry.guards);
        let of_tags = self.policy.tags.iter().flat_map(|tag| &tag.guards);
        let new = of_tools.chain(of_tags).map(|guard| guard.value.kind());
        let guards = new.chain(self.revised.iter().flat_map(|tool| tool.guards.kinds()));
        let mut used: BTreeSet<String> = guards
            .flat_map(Kind::tag_watches)
            .map(|watch| watch.tag)
            .collect();
        used.extend(self.policy.tags.iter().map(|tag| tag.name.value.clone()));
        let given = self.revised.tags();
        used.retain(|tag| given.contains(tag.as_str()));
        used
    }

    fn impose(&mut self, name: &str, guard: &Placed<Guard>) -> Result<(), PolicyError> {
        let Some(WatchedTool { tool, .. }) = self.revised.get(name) else {
            return Ok(());
        };
        let kind = guard.value.kind();
        let guarded = kind
            .check(tool.signature(), &self.revised)
            .and_then(|()| tool.with_changed_guards(|guards| guards.impose(guard.value.clone())));
        let is_absent = |name: &str| self.absent.contains(name);
        let reads_an_absent_tool = is_absent(name)
            || kind
                .watches()
                .iter()
                .any(|watch| is_absent(watch.pattern.tool()));
        match guarded {
            Ok(guarded) => self.revised.replace(guarded),
            // Nothing is known of its arguments, so the guard may be sound, and cannot be enforced now.
            Err(_) if reads_an_absent_tool => {
                // Nothing would record the calls that it must know of once its tool is back.
                let unrecorded = kind
                    .watches()
                    .into_iter()
                    .filter(|watch| !watch.is_a_lookup());
                self.absent
                    .extend(unrecorded.map(|watch| watch.pattern.tool().to_owned()));
                self.absent.insert(name.to_owned());
            }
            Err(_) if let Some(fixed) = self.fixed_argument_in(name, kind) => {
                let reason = format!("`{fixed}` is fixed, so no guard can read it");
                return Err(guard.place.error_about_a_name(&reason));
            }
            Err(reason) => {
                return Err(guard
                    .place
                    .error_about_a_name(&format!("{reason} (in the tool {name})")));
            }
        }
        Ok(())
    }

    fn fixed_argument_in(&self, tool: &str, guard: &dyn Kind) -> Option<&'a str> {
        let entry = self
            .policy
            .tools
            .iter()
            .find(|entry| entry.name() == tool)?;
        let mut names = entry.fixed.iter().map(|(name, _)| name.value.as_str());
        names.find(|name| guard.paths().iter().any(|path| path.spoken() == *name))
    }

    /// Leaving one tool out may leave out the next, so this goes on until nothing changes.
    fn leave_out_dependents(&mut self) {
        loop {
            let is_stranded = |tool: &&Tool| {
                let mut lookups = tool.guards.watches().filter(|watch| watch.is_a_lookup());
                !self.absent.contains(tool.name())
                    && lookups.any(|watch| self.absent.contains(watch.pattern.tool()))
            };
            let Some(stranded) = self.revised.iter().find(is_stranded) else {
                return;
            };
            self.absent.insert(stranded.name.clone());
        }
    }

    fn final_members(&self) -> Vec<Member> {
        let mut members = self.members.clone();
        for entry in &self.policy.tools {
            let own = self
                .members
                .iter()
                .find(|member| member.tool.name() == entry.name());
            for (role, own) in entry.roles.iter().zip(own.into_iter().cycle()) {
                let role = Some(role.clone());
                members.push(Member {
                    role,
                    ..own.clone()
                });
            }
        }
        for member in &mut members {
            if let Some(revised) = self.revised.get(member.tool.name()) {
                member.tool = revised.tool.clone();
            }
        }
        members
    }

    fn in_place(&self, error: &CatalogError) -> PolicyError {
        let mut entries = self.policy.tools.iter();
        match entries.find(|entry| Some(entry.name()) == error.tool()) {
            Some(entry) => entry.name.place.error(error),
            None => PolicyError::of_the_file("the policy cannot be enforced", error),
        }
    }
}

/// The catalog's members under the policy's names.
fn renamed_members(policy: &Policy, original: &Tools) -> Result<Vec<Member>, PolicyError> {
    let mut names: HashMap<&str, String> = HashMap::new();
    let mut reshaping = None;
    for entry in &policy.tools {
        let tool = match find(entry, original) {
            Err(_) if entry.is_absent => continue,
            found => found?,
        };
        if let Some(first) = names.insert(tool.name(), entry.name().to_owned()) {
            return Err(entry.error(format!(
                "`{first}` is this tool already, and its guards would not hold here"
            )));
        }
        if tool.name() != entry.name() || entry.changes_the_arguments() {
            reshaping.get_or_insert(entry);
        }
    }
    for entry in &policy.tools {
        if original.get(entry.name()).is_some() && !names.contains_key(entry.name()) {
            return Err(entry.name.place.error("another tool has this name"));
        }
    }
    let mut members = original.members();
    let Some(reshaping) = reshaping else {
        return Ok(members);
    };
    // What each tool records for the others goes by names and schemas, so it is worked out again.
    if let Some(tied) = original.tied_to_an_absent_tool() {
        let reason = format!(
            "a guard ties `{tied}` to a tool that was left out; apply the policy before you filter"
        );
        return Err(reshaping.error(reason));
    }
    let renaming = Renaming { prefix: "", names };
    for member in &mut members {
        member.tool = Arc::new(member.tool.renamed(&renaming));
        member.watchers = None;
    }
    Ok(members)
}

fn find<'t>(entry: &PolicyTool, tools: &'t Tools) -> Result<&'t Tool, PolicyError> {
    let wanted = entry.upstream();
    let is_upstream = |tool: &&Tool| tool.upstream_name() == Some(wanted);
    let named = |name| tools.get(name).map(|entry| &*entry.tool);
    // Two servers may have one name for a tool, so a proxy has given each the policy's name already.
    if let Some(tool) = named(entry.name()).filter(is_upstream) {
        return Ok(tool);
    }
    // What a proxy has under that name may be another server's.
    let is_of_a_server = |tool: &Tool| entry.server.is_some() && tool.upstream_name().is_some();
    if entry.is_absent && tools.iter().all(is_of_a_server) {
        return Err(entry.error("the tool is absent"));
    }
    if let Some(tool) = named(wanted) {
        return Ok(tool);
    }
    match tools.iter().filter(is_upstream).collect::<Vec<_>>()[..] {
        [only] => Ok(only),
        [] => {
            let hint = suggest(wanted, tools.iter().map(Tool::name));
            Err(entry.error(format!("unknown tool `{wanted}`; {hint}")))
        }
        _ => Err(entry.error("several servers have this tool; name it as the catalog does")),
    }
}

/// A tool of which only the name and the tags are known, for the guards that name those.
fn stand_in(entry: &PolicyTool) -> Result<Vec<Member>, CatalogError> {
    let never = |_, _| std::future::pending();
    let mut tool = DynamicTool::new(
        entry.name(),
        "It is absent.",
        json!({"type": "object"}),
        never,
    );
    for tag in &entry.tags {
        tool = tool.tag(&tag.value);
    }
    tool.into_members()
}
