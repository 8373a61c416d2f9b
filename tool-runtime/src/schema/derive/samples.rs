//! Brings defaults and examples into the form that a call would have.

use serde_json::Value;

use super::keywords::{items, required};

/// A serialised default spells out `None` fields, which the published schema leaves out.
pub(super) fn clean(schema: &mut Value) {
    if schema.get("default").is_none() && schema.get("examples").is_none() {
        return;
    }
    let shape = schema.clone();
    if let Some(default) = schema.get_mut("default") {
        drop_nulls(default, &shape);
    }
    if let Some(Value::Array(examples)) = schema.get_mut("examples") {
        for example in examples {
            drop_nulls(example, &shape);
        }
    }
}

fn drop_nulls(value: &mut Value, schema: &Value) {
    match value {
        Value::Array(list) => {
            for item in list {
                drop_nulls(item, &schema["items"]);
            }
        }
        Value::Object(fields) => fields.retain(|name, field| {
            let declared = schema["properties"].get(name);
            drop_nulls(field, declared.unwrap_or(&schema["additionalProperties"]));
            let is_optional = declared.is_some() && !required(schema).any(|one| one == name);
            !(field.is_null() && is_optional)
        }),
        _ => {}
    }
    for branch in items(schema, "anyOf").iter().chain(items(schema, "oneOf")) {
        drop_nulls(value, branch);
    }
}
