//! The bounds on one schema, which keep one from a stranger from using up memory or time.

use serde_json::Value;

use super::error::{SchemaError, SchemaErrorKind};
use crate::util::budget::Budget;

const MAX_NODES: usize = 50_000;
pub(super) const MAX_DEPTH: usize = 48;
/// About the size of a node: text and compiled patterns count as one node for each of these.
pub(super) const NODE_BYTES: usize = 512;
const MAX_BYTES: usize = MAX_NODES * NODE_BYTES;

/// In bytes of memory. Work that takes none is counted as if it did.
pub(super) fn budget() -> Budget {
    Budget::new(MAX_BYTES)
}

pub(super) fn nodes_spent(budget: &Budget) -> usize {
    (MAX_BYTES - budget.left()) / NODE_BYTES
}

pub(super) fn spend(budget: &Budget, bytes: usize, place: &str) -> Result<(), SchemaError> {
    if budget.spend(bytes) {
        return Ok(());
    }
    let reason = format!("the schema exceeds {MAX_NODES} nodes with each `$ref` inlined");
    Err(SchemaError::new(SchemaErrorKind::TooLarge, place, reason))
}

pub(super) fn too_deep(place: &str) -> SchemaError {
    let reason = format!("schemas are nested more than {MAX_DEPTH} deep");
    SchemaError::new(SchemaErrorKind::TooLarge, place, reason)
}

/// Roughly what a copy of `value` takes in memory.
pub(super) fn bytes(value: &Value) -> usize {
    let inside = match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(bytes).sum(),
        Value::Object(map) => map
            .iter()
            .map(|(key, value)| key.len() + bytes(value))
            .sum(),
        _ => 0,
    };
    size_of::<Value>() + inside
}
