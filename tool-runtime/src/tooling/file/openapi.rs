//! Rewrites Gemini's `parameters`, which are OpenAPI, as JSON Schema.

use serde_json::{Value, json};

use crate::schema::subschemas;

/// Puts types in lower case, and turns `nullable` into a type. JSON Schema passes unchanged.
pub(super) fn to_json_schema(schema: &mut Value) {
    let Some(keywords) = schema.as_object_mut() else {
        return;
    };
    // `shift_remove` keeps the other keys in their order.
    keywords.shift_remove("propertyOrdering");
    let is_nullable = keywords.shift_remove("nullable") == Some(Value::Bool(true));
    if let Some(types) = keywords.get_mut("type")
        && let Some(name) = types.as_str()
    {
        let name = name.to_ascii_lowercase();
        *types = if is_nullable {
            json!([name, "null"])
        } else {
            json!(name)
        };
    }
    for subschema in subschemas(schema) {
        to_json_schema(subschema);
    }
}
