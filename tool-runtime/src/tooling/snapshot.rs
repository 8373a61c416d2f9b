//! A catalog as a file to commit, and the test that keeps the two together.

use std::path::Path;

use serde_json::{Map, Value, json};

use super::file::{SNAPSHOT_KEY, SNAPSHOT_VERSION};
use super::{diff, load};
use crate::catalog::{Catalog, Tool};
use crate::provider::mcp;

/// The catalog as text for [`load`] and [`diff`]: its MCP export, with the roles and with the
/// width of each number type, so that `u64` to `u32` shows as a change.
pub fn snapshot<S>(catalog: &Catalog<S>) -> String {
    let definition = |tool: &Tool| {
        let mut definition = mcp::definition(tool);
        definition["inputSchema"] = tool.input.to_exact_json();
        definition
    };
    let roles: Map<String, Value> = catalog
        .tools
        .roles
        .iter()
        .map(|(name, role)| (name.clone(), role.iter().map(Tool::name).collect()))
        .collect();
    let tools: Vec<Value> = catalog.tools().map(definition).collect();
    format!(
        "{:#}\n",
        json!({"_meta": {SNAPSHOT_KEY: {"version": SNAPSHOT_VERSION, "roles": roles}}, "tools": tools})
    )
}

/// For a test: compares the catalog with the [`snapshot`] at `path`. With `UPDATE_SNAPSHOTS=1` in the
/// environment, it writes the file instead.
///
/// # Panics
/// If the file is missing or says anything else than the catalog, with each change and its severity.
#[track_caller]
pub fn assert_snapshot<S>(catalog: &Catalog<S>, path: impl AsRef<Path>) {
    const UPDATE: &str =
        "To accept the catalog as it is, run the test again with UPDATE_SNAPSHOTS=1.";
    let path = path.as_ref();
    let compare = || -> Result<Vec<String>, Box<dyn std::error::Error>> {
        if std::env::var_os("UPDATE_SNAPSHOTS").is_some_and(|value| value == "1") {
            std::fs::write(path, snapshot(catalog))?;
        }
        let stored = load(&std::fs::read_to_string(path)?)?;
        Ok(stored
            .skipped
            .iter()
            .map(ToString::to_string)
            .chain(
                diff(&stored.catalog, catalog)
                    .iter()
                    .map(ToString::to_string),
            )
            .collect())
    };
    let differences = compare().unwrap_or_else(|error| vec![error.to_string()]);
    assert!(
        differences.is_empty(),
        "the catalog differs from {}:\n{}\n{UPDATE}",
        path.display(),
        differences.join("\n")
    );
}
