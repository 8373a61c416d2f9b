//! Reads keywords of a schema that is still JSON.

use serde_json::{Map, Value};

pub(super) type Keywords = Map<String, Value>;

/// Whether `schema` names `name` in its `type`.
pub(super) fn has_type(schema: &Value, name: &str) -> bool {
    type_names(schema).any(|one| one == name)
}

/// The names in its `type`, whether that is one name or a list.
pub(super) fn type_names(schema: &Value) -> impl Iterator<Item = &str> {
    let names = match &schema["type"] {
        Value::Array(names) => names.as_slice(),
        one => std::slice::from_ref(one),
    };
    names.iter().filter_map(Value::as_str)
}

/// The items under `keyword`, or none if it is no array.
pub(super) fn items<'v>(schema: &'v Value, keyword: &str) -> &'v [Value] {
    schema[keyword].as_array().map_or(&[], Vec::as_slice)
}

/// The names under `required`.
pub(super) fn required(schema: &Value) -> impl Iterator<Item = &str> {
    items(schema, "required").iter().filter_map(Value::as_str)
}
