//! Checks that each tool which a guard depends on is there, and can run.
//!
//! `catalog!` asserts the same at compile time. This is for catalogs that are made at run time.

use std::collections::HashMap;

use super::error::{CatalogError, CatalogErrorKind};
use super::tool::Tool;

type ByName<'t> = HashMap<&'t str, &'t Tool>;

/// `group` names the tools in an error, as in "the catalog".
pub(super) fn check<'t>(
    tools: impl Iterator<Item = &'t Tool> + Clone,
    group: &str,
) -> Result<(), CatalogError> {
    let by_name: ByName<'t> = tools.clone().map(|tool| (tool.name(), tool)).collect();
    let refuse = |tool: &Tool, reason: &str| {
        CatalogError::in_tool(CatalogErrorKind::InvalidGuard, &tool.name, reason)
    };
    for tool in tools.clone() {
        check_keys(tool, &by_name, group).map_err(|reason| refuse(tool, &reason))?;
    }
    let mut visits = HashMap::new();
    for tool in tools {
        if reaches_a_cycle(tool, &by_name, &mut visits) {
            return Err(refuse(
                tool,
                "its prerequisites form a cycle, so it could never run",
            ));
        }
    }
    Ok(())
}

fn check_keys(tool: &Tool, by_name: &ByName<'_>, group: &str) -> Result<(), String> {
    for dependency in tool.guards.dependencies() {
        let name = dependency.tool;
        let Some(lookup) = by_name.get(name) else {
            return Err(format!("it requires `{name}`, which is not in {group}"));
        };
        for (theirs, mine) in dependency.keys {
            let Some(their_parameter) = lookup.input.parameter(theirs) else {
                return Err(format!("`{name}` has no parameter `{theirs}`"));
            };
            let Some(my_parameter) = tool.input.parameter(mine) else {
                return Err(format!("it has no parameter `{mine}`"));
            };
            if !their_parameter.node.types.overlaps(my_parameter.node.types) {
                return Err(format!(
                    "`{mine}` and the `{theirs}` of `{name}` have different types"
                ));
            }
        }
    }
    Ok(())
}

enum Visit {
    Open,
    Finished,
}

fn reaches_a_cycle<'t>(
    tool: &'t Tool,
    by_name: &ByName<'t>,
    visits: &mut HashMap<&'t str, Visit>,
) -> bool {
    match visits.get(tool.name()) {
        Some(Visit::Open) => return true,
        Some(Visit::Finished) => return false,
        None => visits.insert(tool.name(), Visit::Open),
    };
    for dependency in tool.guards.dependencies() {
        if reaches_a_cycle(by_name[dependency.tool], by_name, visits) {
            return true;
        }
    }
    visits.insert(tool.name(), Visit::Finished);
    false
}
