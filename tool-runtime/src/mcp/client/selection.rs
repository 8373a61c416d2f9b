//! Makes the user's choice of a server's tools, with the user's changes, into a catalog.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use tool_syntax::name::{self, nearest};

use super::call::RemoteBody;
use super::definition::{ServerTool, ServerTools};
use super::error::{ClientError, ClientErrorKind};
use super::link::Link;
use super::names::Names;
use super::review::review;
use super::withheld::{Withheld, WithheldKind};
use crate::catalog::{DynamicTool, Effects, Member, Tool, Tools, check_root};
use crate::guard::{Kind, TagWatch};
use crate::mcp::foreign;
use crate::schema::Schema;
use crate::util::budget::Budget;
use crate::util::text::quote;

/// For all the schemas together, since `$ref` lets a short one be very large.
const MAX_NODES: usize = 400_000;

pub(super) struct ToolChange {
    pub tool: String,
    pub apply: Box<dyn FnOnce(DynamicTool) -> DynamicTool + Send>,
}

pub(super) struct Selection {
    /// `None` picks every tool.
    pub picked: Option<Vec<String>>,
    pub changes: Vec<ToolChange>,
    /// `None` trusts the hints that a snapshot pins.
    pub trusts_hints: Option<bool>,
    pub timeout: Duration,
}

pub(super) struct Selected {
    pub tools: Arc<Tools>,
    pub withheld: Vec<Withheld>,
}

impl Selection {
    pub(super) fn apply(
        mut self,
        link: &Arc<Link>,
        snapshot: Option<&ServerTools>,
    ) -> Result<Selected, ClientError> {
        let listed = &link.upstream.definitions;
        let reviewed = snapshot.unwrap_or(listed);
        self.trusts_hints.get_or_insert(snapshot.is_some());
        self.check_names(listed.names().chain(reviewed.names()))?;

        let names = Names::of(reviewed.names());
        let review = review(reviewed, listed);
        let mut withheld = review.withheld;
        let mut members = Vec::new();
        let budget = Budget::new(MAX_NODES + 1);
        for definition in review.unchanged {
            let name = definition.name();
            if !self.picks(name) {
                continue;
            }
            let enforceable = check_enforceable(definition, &budget);
            let has_result_schema = can_check_result_paths(definition, &budget);
            if budget.is_spent() {
                let message = format!(
                    "the server's schemas exceed {MAX_NODES} nodes with each `$ref` inlined"
                );
                return Err(ClientError::new(ClientErrorKind::TooLarge, message));
            }
            match enforceable {
                Ok(()) => members.extend(self.build(
                    link,
                    definition,
                    names.usable(name),
                    has_result_schema,
                )?),
                Err(why) => withheld.push(Withheld::new(name, WithheldKind::Unenforceable, why)),
            }
        }
        let absent = withheld
            .iter()
            .map(|one| self.name_if_offered(one.name(), &names))
            .collect();
        withhold_dependents(&mut members, &mut withheld, absent);
        let tools = Tools::build(members).map_err(ClientError::in_catalog)?;
        Ok(Selected {
            tools: Arc::new(tools),
            withheld,
        })
    }

    /// Guards know a tool by the name that its changes would have given it.
    fn name_if_offered(&mut self, name: &str, names: &Names) -> String {
        let nothing = |_, _| std::future::pending();
        let stand_in = DynamicTool::new(names.usable(name), "", Value::Null, nothing);
        self.changed(name, stand_in).into_name()
    }

    fn changed(&mut self, name: &str, mut tool: DynamicTool) -> DynamicTool {
        for change in self.changes.extract_if(.., |change| change.tool == name) {
            tool = (change.apply)(tool);
        }
        tool
    }

    fn picks(&self, name: &str) -> bool {
        match &self.picked {
            Some(picked) => picked.iter().any(|picked| picked == name),
            None => true,
        }
    }

    fn check_names<'a>(
        &self,
        known: impl Iterator<Item = &'a str> + Clone,
    ) -> Result<(), ClientError> {
        let changed = self.changes.iter().map(|change| &change.tool);
        for named in self.picked.iter().flatten().chain(changed) {
            if known.clone().any(|known| known == named) {
                continue;
            }
            let mut message = format!("the server has no tool {}", quote(named));
            if let Some(meant) = nearest(named, known.filter(|known| name::is_valid_in_mcp(known)))
            {
                message += &format!("; did you mean `{meant}`?");
            }
            return Err(ClientError::new(ClientErrorKind::UnknownTool, message));
        }
        Ok(())
    }

    fn build(
        &mut self,
        link: &Arc<Link>,
        definition: &ServerTool,
        usable_name: &str,
        has_result_schema: bool,
    ) -> Result<Vec<Member>, ClientError> {
        let name = definition.name();
        let body = Arc::new(RemoteBody::new(link.clone(), name, self.timeout));
        let mut tool = unchanged_tool(definition, body.clone()).name(usable_name);
        if has_result_schema && let Some(schema) = definition.output_schema() {
            tool = tool.result_schema(schema);
        }

        let hints = match self.trusts_hints {
            Some(true) => definition.to_json()["annotations"].take(),
            _ => Value::Null,
        };
        tool = self.changed(
            name,
            tool.effects(Effects {
                destructive: false,
                ..foreign::effects(&hints)
            }),
        );
        // This comes last, so that a change can mark the tool as read-only.
        if hints["destructiveHint"] != false {
            tool = tool.destructive_unless_read_only();
        }

        let members = tool.into_members().map_err(ClientError::in_catalog)?;
        if let Some(member) = members.first() {
            body.belongs_to(&member.tool);
        }
        Ok(members)
    }
}

fn unchanged_tool(definition: &ServerTool, body: Arc<RemoteBody>) -> DynamicTool {
    let tool = DynamicTool::new(
        definition.name(),
        definition.description(),
        definition.input_schema(),
        move |arguments, context| body.clone().run(arguments, context),
    )
    .of_another_server(definition.to_json());
    match definition.title() {
        Some(title) => tool.title(title),
        None => tool,
    }
}

/// What is wrong here is the server's fault, and withholds one tool. What goes wrong later is the
/// user's, and is an error.
fn check_enforceable(definition: &ServerTool, budget: &Budget) -> Result<(), String> {
    let input = Schema::parse_within(&definition.input_schema(), budget)
        .map_err(|error| error.to_string())?;
    check_root(&input)?;

    if input.has_secrets() {
        return Err("its `x-sensitive` would hide a value from approvals and the audit log".into());
    }
    Ok(())
}

/// An output schema is not enforced, so one that cannot be read is no reason to withhold its tool.
fn can_check_result_paths(definition: &ServerTool, budget: &Budget) -> bool {
    match definition.output_schema() {
        Some(schema) => Schema::parse_within(&schema, budget).is_ok(),
        None => false,
    }
}

/// Withholding one tool may withhold the next, so this goes on until nothing changes. `absent` has
/// the names by which guards know the withheld tools.
fn withhold_dependents(
    members: &mut Vec<Member>,
    withheld: &mut Vec<Withheld>,
    mut absent: HashSet<String>,
) {
    while let Some((tool, reason)) = find_dependent(members, &absent) {
        members.retain(|member| member.tool.name() != tool.name());
        absent.insert(tool.name().to_owned());
        let name = tool.upstream_name().unwrap_or(tool.name());
        withheld.push(Withheld::new(name, WithheldKind::NeedsWithheldTool, reason));
    }
}

fn find_dependent(members: &[Member], absent: &HashSet<String>) -> Option<(Arc<Tool>, String)> {
    let tags: HashSet<&str> = members
        .iter()
        .flat_map(|member| member.tool.tags())
        .collect();
    for Member { tool, .. } in members {
        for watch in tool.guards.watches() {
            let needed = watch.pattern.tool();
            if absent.contains(needed) {
                let reason = format!("one of its guards needs `{needed}`, which is withheld");
                return Some((tool.clone(), reason));
            }
        }
        // A withheld tool is never given its tags, so it may be the one that would have this tag.
        let mut watches = tool.guards.kinds().flat_map(Kind::tag_watches);
        let lacks_a_tool = |watch: &TagWatch| !tags.contains(watch.tag.as_str());
        if let Some(TagWatch { tag, .. }) = watches.find(lacks_a_tool)
            && !absent.is_empty()
        {
            let reason =
                format!("one of its guards needs the tag `{tag}`, which no tool that is left has");
            return Some((tool.clone(), reason));
        }
    }
    None
}
