//! Writes a catalog as a file to commit, and gives the test that keeps the two together.

use std::error::Error;
use std::path::Path;

use serde_json::{Map, Value, json};

use super::diff::diff;
use super::file::{SNAPSHOT_KEY, SNAPSHOT_VERSION, load};
use crate::catalog::{Catalog, Role, Tool};
use crate::provider::mcp;

const HOW_TO_UPDATE: &str =
    "To accept the catalog as it is, run the test again with UPDATE_SNAPSHOTS=1.";

/// The catalog as text for [`load`] and [`diff`]: its MCP export, with the roles and with the
/// width of each number type, so that `u64` to `u32` shows as a change.
pub fn snapshot<S>(catalog: &Catalog<S>) -> String {
    let mut roles = Map::new();
    for Role { name, tools: role } in &catalog.tools.roles {
        roles.insert(name.clone(), role.iter().map(Tool::name).collect());
    }
    let tools: Vec<Value> = catalog.tools().map(exact_definition).collect();
    let document = json!({
        "_meta": {SNAPSHOT_KEY: {"version": SNAPSHOT_VERSION, "roles": roles}},
        "tools": tools,
    });
    format!("{document:#}\n")
}

fn exact_definition(tool: &Tool) -> Value {
    let mut definition = mcp::definition(tool);
    definition["inputSchema"] = tool.input.to_exact_json();
    definition
}

/// For a test: compares the catalog with the [`snapshot`] at `path`. With `UPDATE_SNAPSHOTS=1` in
/// the environment, it writes the file instead.
///
/// # Panics
/// If the file is missing or says anything else than the catalog, with each change and its
/// severity.
#[track_caller]
pub fn assert_snapshot<S>(catalog: &Catalog<S>, path: impl AsRef<Path>) {
    let path = path.as_ref();
    let differences = match update_and_compare(catalog, path) {
        Ok(differences) => differences,
        Err(error) => vec![error.to_string()],
    };
    assert!(
        differences.is_empty(),
        "the catalog differs from {}:\n{}\n{HOW_TO_UPDATE}",
        path.display(),
        differences.join("\n")
    );
}

/// A file that was just written is compared too, which shows that it can be read back.
fn update_and_compare<S>(catalog: &Catalog<S>, path: &Path) -> Result<Vec<String>, Box<dyn Error>> {
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some_and(|value| value == "1") {
        std::fs::write(path, snapshot(catalog))?;
    }
    let stored = load(&std::fs::read_to_string(path)?)?;
    Ok(diff(&stored.catalog, catalog)
        .iter()
        .map(ToString::to_string)
        .collect())
}
