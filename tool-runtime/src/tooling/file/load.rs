//! Builds a catalog from a file, skipping the tools that cannot be converted.

use std::collections::HashSet;
use std::sync::Arc;

use serde_json::Value;

use super::bounds::{MAX_FILE_BYTES, MAX_NAME_BYTES, MAX_VALUES, node_budget, spend};
use super::definition;
use super::shapes::{self, FileItem};
use super::snapshot_meta::SnapshotMeta;
use crate::catalog::{Catalog, CatalogError, CatalogErrorKind, Member, Tool, Tools, Unjudged};
use crate::json::outline;
use crate::tooling::error::{FileError, FileErrorKind};
use crate::util::budget::Budget;
use crate::util::text::quote;
use crate::util::text::shorten;

/// What a catalog file held.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// Its tools. They have no bodies and run no guards: a call that passes gives back its
    /// arguments.
    pub catalog: Catalog,
    /// What could not be converted, and why. A provider's own tools are among them. The catalog
    /// remembers them all, so that `Lint`, `diff` and `Checker` report them.
    pub skipped: Vec<CatalogError>,
}

/// Reads MCP's `tools/list` result, a provider's `tools` array or a whole request, or a snapshot.
///
/// # Errors
/// If the text is not JSON, holds no list of tools, or is over 16 MiB, 500,000 JSON values, 400,000
/// schema nodes or 1,000 roles.
pub fn load(text: &str) -> Result<Loaded, FileError> {
    if text.len() > MAX_FILE_BYTES {
        return Err(FileError::too_large("the catalog is larger than 16 MiB"));
    }
    if outline::count_values(text) > MAX_VALUES {
        return Err(FileError::too_large(format_args!(
            "the catalog holds more than {MAX_VALUES} JSON values"
        )));
    }
    // Some editors on Windows start a file with a byte order mark.
    let text = text.trim_start_matches('\u{feff}');
    let document: Value = serde_json::from_str(text).map_err(|error| not_json(text, error))?;
    from_value(&document)
}

/// The parser says only what it expected, so the line shows a fence or a comment for what it is.
fn not_json(text: &str, error: serde_json::Error) -> FileError {
    let line = text
        .lines()
        .nth(error.line().saturating_sub(1))
        .unwrap_or_default();
    let start = line.floor_char_boundary(error.column().saturating_sub(1));
    let message = match line[start..].trim() {
        "" => format!("the catalog is not JSON: {error}"),
        found => format!(
            "the catalog is not JSON: {error}, where it has {}",
            quote(found)
        ),
    };
    FileError::malformed(message).caused_by(error)
}

/// Like [`load`], for a document that is parsed already.
pub(in crate::tooling) fn from_value(document: &Value) -> Result<Loaded, FileError> {
    let document = shapes::unwrap_response(document)?;
    let snapshot = SnapshotMeta::of(document)?;
    let definitions = shapes::definitions(document)?;

    let mut reader = ToolReader {
        // If the file states guards at all, a tool without the key is known to have none.
        guards_are_known: snapshot.is_some()
            || definitions
                .iter()
                .any(|listed| definition::states_guards(listed.definition)),
        names: HashSet::new(),
        budget: node_budget(),
    };
    let mut members: Vec<Member> = Vec::new();
    let mut unjudged = Vec::new();
    for (index, listed) in definitions.iter().enumerate() {
        match reader.read(index + 1, listed) {
            Ok(tool) => members.push(Member {
                role: None,
                tool: Arc::new(tool),
                watchers: None,
            }),
            Err(reason) => {
                let name = listed
                    .name
                    .as_deref()
                    .or(listed.built_in)
                    .unwrap_or_default();
                unjudged.push(Unjudged {
                    name: shorten(name, MAX_NAME_BYTES).into_owned(),
                    reason,
                    definition: Some(listed.definition.clone()),
                    is_built_in: listed.built_in.is_some(),
                });
            }
        }
        // A skipped tool counts too, since its reason is kept.
        spend(&reader.budget, 1)?;
    }
    if document["nextCursor"]
        .as_str()
        .is_some_and(|cursor| !cursor.is_empty())
    {
        let reason = "the list has a `nextCursor`, so the tools of its later pages are missing";
        unjudged.push(Unjudged {
            name: String::new(),
            reason: CatalogError::new(CatalogErrorKind::Unsupported, reason),
            definition: None,
            is_built_in: false,
        });
    }
    let skipped = unjudged.iter().map(|entry| entry.reason.clone()).collect();

    if let Some(snapshot) = snapshot {
        let tools = Tools::build(members.clone())
            .map_err(|error| FileError::from_source(FileErrorKind::Malformed, error))?;
        members.extend(snapshot.role_members(&tools, &reader.budget)?);
    }
    let tools = Tools::build_beside(members, unjudged.into())
        .map_err(|error| FileError::from_source(FileErrorKind::Malformed, error))?;
    Ok(Loaded {
        catalog: Catalog::of(tools.into()),
        skipped,
    })
}

/// Reads the definitions of one file in turn.
struct ToolReader<'d> {
    guards_are_known: bool,
    /// The names so far, including those of tools that could not be converted.
    names: HashSet<&'d str>,
    budget: Budget,
}

impl<'d> ToolReader<'d> {
    /// `number` counts from 1, and stands for a definition that has no name.
    fn read(&mut self, number: usize, listed: &'d FileItem<'d>) -> Result<Tool, CatalogError> {
        if let Some(kind) = listed.built_in {
            let name = listed.name.as_deref().unwrap_or(kind);
            let reason = format!(
                "it is a provider's `{}` tool, which has no schema",
                shorten(kind, 80)
            );
            return Err(CatalogError::in_tool(
                CatalogErrorKind::Unsupported,
                name,
                reason,
            ));
        }
        let Some(name) = &listed.name else {
            return Err(CatalogError::new(
                CatalogErrorKind::InvalidTool,
                format!("entry {number} has no `name`, so it is no function tool"),
            ));
        };
        if name.len() > MAX_NAME_BYTES {
            let reason = format!("its name is over {MAX_NAME_BYTES} bytes");
            return Err(CatalogError::in_tool(
                CatalogErrorKind::InvalidTool,
                name,
                reason,
            ));
        }
        if !self.names.insert(name) {
            let reason = "an earlier tool has the same name";
            return Err(CatalogError::in_tool(
                CatalogErrorKind::DuplicateName,
                name,
                reason,
            ));
        }
        definition::to_tool(name, listed.definition, self.guards_are_known, &self.budget)
    }
}
