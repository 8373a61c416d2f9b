//! Reads keywords of a schema that is still JSON.

use serde_json::{Map, Value};

pub(super) type Keywords = Map<String, Value>;

/// Whether `schema` names `name` in its `type`.
pub(super) fn has_type(schema: &Value, name: &str) -> bool {
    match &schema["type"] {
        Value::Array(names) => names.iter().any(|one| one == name),
        one => one == name,
    }
}

/// The items under `keyword`, or none if it is no array.
pub(super) fn items<'v>(schema: &'v Value, keyword: &str) -> &'v [Value] {
    schema[keyword].as_array().map_or(&[], Vec::as_slice)
}

/// The names under `required`.
pub(super) fn required(schema: &Value) -> impl Iterator<Item = &str> {
    items(schema, "required").iter().filter_map(Value::as_str)
}
