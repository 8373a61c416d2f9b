//! Makes the root of a schema a plain object, since providers fail the whole request over any other.

use serde_json::{Map, Value, json};

/// What a root may not have.
const COMBINATORS: [&str; 5] = ["anyOf", "oneOf", "allOf", "not", "enum"];

/// Gives the keywords that were taken out. The parameters that they declare stay in the schema.
pub(super) fn flatten(root: &mut Value) -> Vec<(&'static str, Value)> {
    let Value::Object(keywords) = root else {
        return Vec::new();
    };
    let mut removed = Vec::new();
    let mut forms = Map::new();
    for keyword in COMBINATORS {
        if let Some(value) = keywords.shift_remove(keyword) {
            if keyword.ends_with("Of") {
                gather(&value, &mut forms);
            }
            removed.push((keyword, value));
        }
    }
    for (name, mut forms) in forms {
        let schema = match forms.as_array_mut() {
            Some(all) if all.len() == 1 => all.remove(0),
            _ => json!({"anyOf": forms}),
        };
        if root["properties"].get(&name).is_none() {
            root["properties"][name] = schema;
        }
    }
    removed
}

/// Adds each different schema that the branches give for a parameter to the array under its name.
fn gather(branches: &Value, forms: &mut Map<String, Value>) {
    // More would make the search for a repeat slow, and the description has them all.
    const MAX_FORMS: usize = 100;
    for branch in branches.as_array().into_iter().flatten() {
        for (name, schema) in branch["properties"].as_object().into_iter().flatten() {
            if let Value::Array(known) = forms.entry(name).or_insert(json!([]))
                && known.len() <= MAX_FORMS
                && !known.contains(schema)
            {
                let is_one_too_many = known.len() == MAX_FORMS;
                known.push(if is_one_too_many {
                    json!({})
                } else {
                    schema.clone()
                });
            }
        }
        for keyword in ["anyOf", "oneOf", "allOf"] {
            gather(&branch[keyword], forms);
        }
    }
}
