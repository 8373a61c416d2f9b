//! Finds the schemas inside a schema's JSON by position, so that a property is never taken for a
//! keyword of the same name.

use serde_json::Value;

pub(crate) fn subschemas(schema: &mut Value) -> Vec<&mut Value> {
    let mut found = Vec::new();
    let Value::Object(keywords) = schema else {
        return found;
    };
    for (keyword, value) in keywords {
        match (keyword.as_str(), value) {
            (
                "properties" | "patternProperties" | "dependentSchemas" | "$defs" | "definitions",
                Value::Object(all),
            ) => found.extend(all.values_mut()),
            ("anyOf" | "oneOf" | "allOf" | "prefixItems", Value::Array(all)) => found.extend(all),
            (
                "items"
                | "additionalProperties"
                | "propertyNames"
                | "not"
                | "if"
                | "then"
                | "else"
                | "contains"
                | "unevaluatedItems"
                | "unevaluatedProperties",
                one @ Value::Object(_),
            ) => found.push(one),
            _ => {}
        }
    }
    found
}
