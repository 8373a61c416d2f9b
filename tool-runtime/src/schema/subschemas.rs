//! Finds the schemas inside a schema's JSON by position, so that a property called `title` is never a keyword.

use serde_json::Value;

pub(crate) fn subschemas(schema: &mut Value) -> Vec<&mut Value> {
    let mut found = Vec::new();
    for (keyword, value) in schema.as_object_mut().into_iter().flatten() {
        match (keyword.as_str(), value) {
            ("properties" | "patternProperties" | "$defs" | "definitions", Value::Object(all)) => {
                found.extend(all.values_mut())
            }
            ("anyOf" | "oneOf" | "allOf" | "prefixItems", Value::Array(all)) => found.extend(all),
            (
                "items" | "additionalProperties" | "propertyNames" | "not",
                one @ Value::Object(_),
            ) => found.push(one),
            _ => {}
        }
    }
    found
}
