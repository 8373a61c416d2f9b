//! Refuses an untagged enum that serde would read as another variant than the one that was checked.
//!
//! serde takes the first variant that decodes, knows no constraints and skips unknown keys. An
//! earlier struct could so receive values that were only checked against a later one.

use serde_json::Value;

use super::keywords::{has_type, required};
use crate::schema::subschemas::subschemas;

pub(super) fn refuse_overlaps(branches: &[Value]) -> Result<(), String> {
    for (later, checked) in branches.iter().enumerate() {
        let takes_it =
            |first: &Value| holds_a_struct(&mut first.clone()) && may_decode(first, checked);
        if let Some(earlier) = branches[..later].iter().position(takes_it) {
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
    match schema.get("const") {
        Some(only) => Some(std::slice::from_ref(only)),
        None => schema["enum"].as_array().map(Vec::as_slice),
    }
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
    both("string")
        || both("boolean")
        || both("null")
        || (is_numeric(first) && is_numeric(checked))
        || (both("array") && may_decode(&first["items"], &checked["items"]))
        || (both("object") && object_may_decode(first, checked))
        || (has_type(checked, "array") && struct_may_decode_array(first, checked))
}

/// serde also reads a struct from an array of its fields.
fn struct_may_decode_array(first: &Value, checked: &Value) -> bool {
    let Value::Object(fields) = &first["properties"] else {
        return false;
    };
    let Some(first_field) = fields.values().next() else {
        return false;
    };
    let first_item = checked["prefixItems"].get(0).unwrap_or(&checked["items"]);
    may_decode(first_field, first_item)
}

fn object_may_decode(first: &Value, checked: &Value) -> bool {
    let skips_unknown_keys = first["additionalProperties"] != false;
    let gets_its_fields = required(first).all(|name| match field(checked, name) {
        Some(sent) => may_decode(&first["properties"][name], sent),
        None => false,
    });
    gets_its_fields
        && required(checked).all(|name| match field(first, name) {
            Some(read) => may_decode(read, &checked["properties"][name]),
            None => skips_unknown_keys,
        })
}

/// The schema of the value under `name`, if the object has a place for it.
fn field<'a>(schema: &'a Value, name: &str) -> Option<&'a Value> {
    if let Some(declared) = schema["properties"].get(name) {
        return Some(declared);
    }
    schema
        .get("additionalProperties")
        .filter(|rest| **rest != false)
}
