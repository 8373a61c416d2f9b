//! Reads a catalog file from any source. The formats are told apart by shape.

use std::collections::HashSet;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};

use super::error::FileError;
use crate::catalog::dynamic::{Untyped, check_root};
use crate::catalog::guard::Guards;
use crate::catalog::tool::{Effects, Origin};
use crate::catalog::{Catalog, CatalogError, Entry, Member, Tool, Tools};
use crate::json::outline;
use crate::output::Output;
use crate::provider::mcp::GUARDS_KEY;
use crate::schema::{Schema, subschemas};
use crate::text::shorten;

pub(crate) const MAX_FILE_BYTES: usize = 16 << 20;
/// A parsed value takes up to 400 bytes, where its text may take two.
const MAX_VALUES: usize = 500_000;
/// Names are repeated in every finding and change.
const MAX_NAME_BYTES: usize = 256;
const MAX_ROLES: usize = 1000;
const MAX_GUARDS: usize = 100;
/// For all the schemas of one file together.
const MAX_NODES: usize = 400_000;
/// The key under which a snapshot has its format version and its roles.
pub(super) const SNAPSHOT_KEY: &str = "tool-runtime/snapshot";
pub(super) const SNAPSHOT_VERSION: u64 = 1;

/// What a catalog file held.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// Its tools. They have no bodies and run no guards: a call that passes gives back its arguments.
    pub catalog: Catalog,
    /// What could not be converted, and why.
    pub skipped: Vec<CatalogError>,
}

/// Reads MCP's `tools/list` result, a provider's `tools` array or a whole request, or a snapshot.
///
/// # Errors
/// If the text is not JSON, holds no list of tools, or is over 16 MiB, 500,000 JSON values, 400,000
/// schema nodes or 1,000 roles.
pub fn load(text: &str) -> Result<Loaded, FileError> {
    if text.len() > MAX_FILE_BYTES {
        return Err(FileError::new("the catalog is larger than 16 MiB"));
    }
    if outline::count_values(text) > MAX_VALUES {
        return Err(FileError::new(format_args!(
            "the catalog holds more than {MAX_VALUES} JSON values"
        )));
    }
    let document: Value = serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .map_err(|error| FileError::new(format_args!("the catalog is not JSON: {error}")))?;
    from_value(&document)
}

pub(super) fn from_value(document: &Value) -> Result<Loaded, FileError> {
    if let Some(error) = document.get("error") {
        return Err(FileError::new(format_args!(
            "this is an error response, not a list of tools: {}",
            shorten(&error.to_string(), 200)
        )));
    }
    let document = document.get("result").unwrap_or(document);
    let snapshot = &document["_meta"][SNAPSHOT_KEY];
    if !snapshot.is_null() && snapshot["version"] != SNAPSHOT_VERSION {
        return Err(FileError::new(format_args!(
            "the snapshot is in format {}, and this release reads format {SNAPSHOT_VERSION}",
            shorten(&snapshot["version"].to_string(), 40)
        )));
    }
    let listed = [
        document,
        &document["tools"],
        &document["toolConfig"]["tools"],
        &document["functions"],
        &document["functionDeclarations"],
    ];
    let listed = listed
        .into_iter()
        .find_map(Value::as_array)
        .ok_or_else(|| {
            FileError::new("no tools found: expected an array of tools, or an object with `tools`")
        })?;
    let entries: Vec<&Value> = listed.iter().flat_map(unwrap_entry).collect();
    let guards_are_known = !snapshot.is_null()
        || entries
            .iter()
            .any(|entry| entry["_meta"].get(GUARDS_KEY).is_some());

    let (mut members, mut skipped, mut names, mut spent): (Vec<Member>, _, _, _) =
        (Vec::new(), Vec::new(), HashSet::new(), 0);
    for (index, entry) in entries.into_iter().enumerate() {
        match entry["name"].as_str() {
            None => skipped.push(CatalogError::new(format!(
                "entry {} has no `name`, so it is no function tool",
                index + 1
            ))),
            Some(name) if name.len() > MAX_NAME_BYTES => skipped.push(CatalogError::in_tool(
                name,
                format_args!("its name is over {MAX_NAME_BYTES} bytes"),
            )),
            Some(name) if !names.insert(name) => skipped.push(CatalogError::in_tool(
                name,
                "an earlier tool has the same name",
            )),
            Some(name) => match tool(name, entry, guards_are_known, &mut spent) {
                Ok(tool) => members.push((None, Arc::new(tool))),
                Err(reason) => skipped.push(CatalogError::in_tool(name, reason)),
            },
        }
        spend(&mut spent, 1)?;
    }
    if document["nextCursor"].is_string() {
        skipped.push(CatalogError::new(
            "the list has a `nextCursor`, so the tools of its later pages are missing",
        ));
    }

    let all = Tools::build(members.clone()).map_err(FileError::new)?;
    for (index, (role, names)) in snapshot["roles"]
        .as_object()
        .into_iter()
        .flatten()
        .enumerate()
    {
        if index == MAX_ROLES || role.len() > MAX_NAME_BYTES {
            return Err(FileError::new(format_args!(
                "a snapshot may have {MAX_ROLES} roles, with names of up to {MAX_NAME_BYTES} bytes"
            )));
        }
        for Entry { tool, .. } in names
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|name| all.get(name.as_str()?))
        {
            // Lint and cost go through each role's tools again.
            spend(
                &mut spent,
                4 + tool.input.size() + tool.description.len() / 128,
            )?;
            members.push((Some(role.clone()), tool.clone()));
        }
    }
    Ok(Loaded {
        catalog: Catalog::of(Tools::build(members).map_err(FileError::new)?),
        skipped,
    })
}

fn spend(spent: &mut usize, nodes: usize) -> Result<(), FileError> {
    *spent += nodes;
    if *spent > MAX_NODES {
        return Err(FileError::new(format_args!(
            "the catalog's schemas exceed {MAX_NODES} nodes with each `$ref` inlined and each role counted"
        )));
    }
    Ok(())
}

fn unwrap_entry(entry: &Value) -> Vec<&Value> {
    let group = ["functionDeclarations", "function_declarations", "tools"]
        .into_iter()
        .find_map(|key| entry[key].as_array());
    group.map_or_else(
        || {
            vec![
                entry
                    .get("function")
                    .or(entry.get("toolSpec"))
                    .unwrap_or(entry),
            ]
        },
        |all| all.iter().collect(),
    )
}

fn tool(
    name: &str,
    entry: &Value,
    guards_are_known: bool,
    spent: &mut usize,
) -> Result<Tool, String> {
    let keys = [
        "inputSchema",
        "input_schema",
        "parametersJsonSchema",
        "parameters_json_schema",
        "parameters",
    ];
    let schema = keys
        .into_iter()
        .map(|key| &entry[key])
        .find(|schema| !schema.is_null());
    let mut schema = schema.map_or_else(
        || json!({}),
        |schema| schema.get("json").unwrap_or(schema).clone(),
    );
    from_openapi(&mut schema);
    if let Some(keywords) = schema
        .as_object_mut()
        .filter(|keywords| !keywords.contains_key("$ref"))
    {
        keywords.entry("type").or_insert("object".into());
    }
    let input = Schema::parse_counting(&schema, spent).map_err(|error| error.to_string())?;
    check_root(&input)?;
    let output = entry
        .get("outputSchema")
        .filter(|schema| !schema.is_null())
        .map(|schema| Schema::parse_counting(schema, spent));
    let guards = entry["_meta"]
        .get(GUARDS_KEY)
        .map(Guards::deserialize)
        .transpose()
        .map_err(|error| {
            format!(
                "its guards cannot be read: {}",
                shorten(&error.to_string(), 200)
            )
        })?;
    if guards
        .as_ref()
        .is_some_and(|guards| guards.requires.len() + guards.rules.len() > MAX_GUARDS)
    {
        return Err(format!("it has more than {MAX_GUARDS} guards"));
    }
    let hint = |key: &str| entry["annotations"][key] == true;
    Ok(Tool {
        name: name.to_owned(),
        title: entry["title"].as_str().map(str::to_owned),
        description: entry["description"].as_str().unwrap_or_default().to_owned(),
        input,
        output: output
            .transpose()
            .map_err(|error| format!("in its result, {error}"))?,
        effects: Effects {
            read_only: hint("readOnlyHint"),
            idempotent: hint("idempotentHint"),
            destructive: hint("destructiveHint") && !hint("readOnlyHint"),
        },
        guards: Guards::default(),
        origin: Origin::File {
            annotations: entry.get("annotations").cloned(),
            guards: guards
                .or_else(|| guards_are_known.then(Guards::default))
                .map(Box::new),
        },
        handler: Box::new(without_a_body()),
    })
}

pub(super) fn without_a_body() -> Untyped {
    Untyped(Arc::new(|arguments, _| {
        Box::pin(std::future::ready(Output::json(&arguments)))
    }))
}

/// Gemini's `parameters` are OpenAPI: types in capitals, and `nullable`.
fn from_openapi(schema: &mut Value) {
    let Some(keywords) = schema.as_object_mut() else {
        return;
    };
    keywords.shift_remove("propertyOrdering");
    let is_nullable = keywords
        .shift_remove("nullable")
        .is_some_and(|nullable| nullable == true);
    if let Some(name) = keywords
        .get("type")
        .and_then(Value::as_str)
        .map(str::to_ascii_lowercase)
    {
        keywords.insert(
            "type".into(),
            if is_nullable {
                json!([name, "null"])
            } else {
                name.into()
            },
        );
    }
    subschemas(schema).into_iter().for_each(from_openapi);
}
