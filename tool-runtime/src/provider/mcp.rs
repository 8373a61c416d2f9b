//! Tool definitions in MCP's shape, which is also that of catalog files.

use serde_json::{Map, Value, json};

use crate::catalog::tool::Origin;
use crate::catalog::{Catalog, Tool};
use crate::schema::Schema;
use crate::schema::node::Types;

/// The key in a tool's `_meta` under which its guards are listed, for `lint` and `diff`.
pub(crate) const GUARDS_KEY: &str = "tool-runtime/guards";

/// The catalog as the result of MCP's `tools/list`: `{"tools":[..]}`.
pub fn to_mcp<S>(catalog: &Catalog<S>) -> Value {
    json!({"tools": catalog.tools().map(definition).collect::<Vec<_>>()})
}

pub(crate) fn definition(tool: &Tool) -> Value {
    let mut fields = Map::new();
    let mut put =
        |key: &str, value: Option<Value>| fields.extend(value.map(|value| (key.to_owned(), value)));
    put("name", Some(tool.name().into()));
    put("title", tool.title().map(Into::into));
    put(
        "description",
        Some(tool.description())
            .filter(|text| !text.is_empty())
            .map(Into::into),
    );
    put("inputSchema", Some(tool.input.to_json()));
    put("outputSchema", tool.output.as_ref().map(output_schema));
    put(
        "annotations",
        match &tool.origin {
            Origin::File { annotations, .. } => annotations.clone(),
            // All are written, since MCP takes a tool for destructive unless told otherwise.
            _ => Some(
                json!({"readOnlyHint": tool.is_read_only(), "destructiveHint": tool.is_destructive(), "idempotentHint": tool.is_idempotent()}),
            ),
        },
    );
    let guards = tool
        .known_guards()
        .map(|guards| json!(guards))
        .filter(|guards| *guards != json!({}));
    put("_meta", guards.map(|guards| json!({GUARDS_KEY: guards})));
    fields.into()
}

/// Older clients list no tools at all if a result's root is no object, so it goes under `result`.
pub(crate) fn is_wrapped(output: &Schema) -> bool {
    output.root().types != Types::OBJECT || output.root().in_place().next().is_some()
}

pub(crate) fn output_schema(output: &Schema) -> Value {
    let mut schema = output.to_json();
    if !is_wrapped(output) {
        return schema;
    }
    let definitions = schema
        .as_object_mut()
        .and_then(|keywords| keywords.shift_remove("$defs"));
    let mut wrapper =
        json!({"type": "object", "properties": {"result": schema}, "required": ["result"]});
    definitions
        .into_iter()
        .for_each(|definitions| wrapper["$defs"] = definitions);
    wrapper
}
