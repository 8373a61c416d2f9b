//! Refuses an untagged enum that serde would read as another variant than the one that was checked.
//!
//! serde takes the first variant that decodes, knows no constraints and skips unknown keys. An
//! earlier struct could so receive values that were only checked against a later one.

use serde_json::Value;

use super::has_type;
use crate::schema::subschemas;

pub(super) fn check(branches: &[Value]) -> Result<(), String> {
    for (later, checked) in branches.iter().enumerate() {
        if let Some(earlier) = branches[..later]
            .iter()
            .position(|first| holds_a_struct(&mut first.clone()) && may_decode(first, checked))
        {
            return Err(format!(
                "serde would read input for variant {} of this untagged enum as variant {}; \
                 put the more specific one first, or give the enum a tag",
                later + 1,
                earlier + 1
            ));
        }
    }
    Ok(())
}

fn holds_a_struct(schema: &mut Value) -> bool {
    schema.get("properties").is_some()
        || schema.get("$ref").is_some()
        || subschemas(schema).into_iter().any(holds_a_struct)
}

fn branches(schema: &Value) -> Option<&Vec<Value>> {
    schema["oneOf"].as_array().or(schema["anyOf"].as_array())
}

fn choices(schema: &Value) -> Option<&[Value]> {
    schema
        .get("const")
        .map(std::slice::from_ref)
        .or(schema["enum"].as_array().map(Vec::as_slice))
}

fn required(schema: &Value) -> impl Iterator<Item = &str> {
    schema["required"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
}

/// Whether serde may decode as `first` some value that satisfies `checked`.
fn may_decode(first: &Value, checked: &Value) -> bool {
    // A reference is not followed, but nothing that holds a struct is read from `null`.
    if first.get("$ref").is_some() && checked["type"] == "null" {
        return false;
    }
    if first.get("type").is_none() {
        return branches(first).is_none_or(|all| all.iter().any(|one| may_decode(one, checked)));
    }
    if checked.get("type").is_none() {
        return branches(checked).is_none_or(|all| all.iter().any(|one| may_decode(first, one)));
    }
    if let (Some(first), Some(checked)) = (choices(first), choices(checked)) {
        return first.iter().any(|choice| checked.contains(choice));
    }
    let both = |name: &str| has_type(first, name) && has_type(checked, name);
    let is_numeric = |schema: &Value| has_type(schema, "integer") || has_type(schema, "number");
    let first_field = first["properties"]
        .as_object()
        .and_then(|all| all.values().next());
    both("string")
        || both("boolean")
        || both("null")
        || (is_numeric(first) && is_numeric(checked))
        || (both("array") && may_decode(&first["items"], &checked["items"]))
        || (both("object") && object_may_decode(first, checked))
        // serde also reads a struct from an array of its fields.
        || (has_type(checked, "array")
            && first_field.is_some_and(|field| may_decode(field, checked["prefixItems"].get(0).unwrap_or(&checked["items"]))))
}

fn object_may_decode(first: &Value, checked: &Value) -> bool {
    fn field<'a>(schema: &'a Value, name: &str) -> Option<&'a Value> {
        schema["properties"].get(name).or(schema
            .get("additionalProperties")
            .filter(|rest| **rest != false))
    }
    let skips_unknown_keys = first["additionalProperties"] != false;
    required(first).all(|name| {
        field(checked, name).is_some_and(|sent| may_decode(&first["properties"][name], sent))
    }) && required(checked).all(|name| {
        field(first, name).map_or(skips_unknown_keys, |read| {
            may_decode(read, &checked["properties"][name])
        })
    })
}
