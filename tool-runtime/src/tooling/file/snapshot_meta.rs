//! Reads what a snapshot adds to an MCP export: its format version and its roles.

use serde_json::Value;

use super::bounds::{MAX_NAME_BYTES, MAX_ROLES, spend};
use crate::catalog::{Member, Tool, Tools};
use crate::tooling::error::{FileError, FileErrorKind};
use crate::util::budget::Budget;
use crate::util::text::shorten;
use crate::util::version;

/// The key under which a snapshot has its format version and its roles.
pub(in crate::tooling) const SNAPSHOT_KEY: &str = "tool-runtime/snapshot";
/// The format that is written. Format 1 has fewer kinds of guard.
pub(in crate::tooling) const SNAPSHOT_VERSION: u64 = 2;

/// The value under [`SNAPSHOT_KEY`], in a format that this release reads.
pub(super) struct SnapshotMeta<'d>(&'d Value);

impl<'d> SnapshotMeta<'d> {
    /// Gives `None` for a document that is no snapshot.
    pub(super) fn of(document: &'d Value) -> Result<Option<Self>, FileError> {
        let meta = &document["_meta"][SNAPSHOT_KEY];
        if meta.is_null() {
            return Ok(None);
        }
        let number = version::of(&meta["version"]).map(u64::from);
        if !number.is_some_and(|number| (1..=SNAPSHOT_VERSION).contains(&number)) {
            return Err(FileError::new(
                FileErrorKind::UnknownVersion,
                format_args!(
                    "the snapshot is in format {}, \
                     and this release reads formats up to {SNAPSHOT_VERSION}",
                    shorten(&meta["version"].to_string(), 40)
                ),
            ));
        }
        Ok(Some(Self(meta)))
    }

    /// Each of `tools` once for each role that lists it.
    pub(super) fn role_members(
        &self,
        tools: &Tools,
        budget: &Budget,
    ) -> Result<Vec<Member>, FileError> {
        let mut members = Vec::new();
        let Some(roles) = self.0["roles"].as_object() else {
            return Ok(members);
        };
        for (index, (role, names)) in roles.iter().enumerate() {
            if index == MAX_ROLES || role.len() > MAX_NAME_BYTES {
                return Err(FileError::too_large(format_args!(
                    "a snapshot may have {MAX_ROLES} roles, \
                     with names of up to {MAX_NAME_BYTES} bytes"
                )));
            }
            let Some(names) = names.as_array() else {
                continue;
            };
            for name in names.iter().filter_map(Value::as_str) {
                // A role may list a tool that was skipped.
                if let Some(entry) = tools.get(name) {
                    spend(budget, nodes_in_a_role(&entry.tool))?;
                    members.push(Member {
                        role: Some(role.clone()),
                        tool: entry.tool.clone(),
                        watchers: None,
                    });
                }
            }
        }
        Ok(members)
    }
}

/// Lint and cost go through each role's tools again, so a tool counts again in each role.
fn nodes_in_a_role(tool: &Tool) -> usize {
    4 + tool.input.size() + tool.description.len() / 128
}
