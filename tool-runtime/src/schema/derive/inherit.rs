//! Puts back a type's own constraints where those of a field have replaced them.
//!
//! schemars writes a field's constraint over the one that its type has, so a wide `range` on a field
//! would undo the narrow one of its newtype. Without inlining, each type keeps its own.

use serde_json::{Map, Value};

use super::declared::{add, tighten};
use super::keywords::{has_type, items};

const BOUNDS: &[&str] = &[
    "minimum",
    "maximum",
    "minLength",
    "maxLength",
    "minItems",
    "maxItems",
];

/// Both schemas are of one type. `referring` has a `$ref` into `definitions` for each named type.
pub(super) fn restore(inlined: &mut Value, referring: &Value, definitions: &Map<String, Value>) {
    if !inlined.is_object() || inlined.get("$ref").is_some() {
        return;
    }
    // An `Option` of a reference is a union, where that of an inlined type is a list of types.
    if let [some, null] = items(referring, "anyOf")
        && null["type"] == "null"
        && inlined.get("anyOf").is_none()
    {
        return restore(inlined, some, definitions);
    }
    if let Some(reference) = referring["$ref"].as_str() {
        let name = reference.trim_start_matches("#/$defs/");
        if let Some(own) = definitions.get(name) {
            add_constraints(inlined, own);
            restore(inlined, own, definitions);
        }
        return;
    }
    let Value::Object(keywords) = inlined else {
        return;
    };
    for (keyword, value) in keywords {
        let other = &referring[keyword];
        match (keyword.as_str(), value) {
            ("items" | "additionalProperties", one) => restore(one, other, definitions),
            ("properties" | "patternProperties", Value::Object(all)) => {
                for (name, one) in all {
                    restore(one, &other[name], definitions);
                }
            }
            ("prefixItems" | "oneOf" | "anyOf" | "allOf", Value::Array(all))
                if all.len() == items(referring, keyword).len() =>
            {
                for (index, one) in all.iter_mut().enumerate() {
                    restore(one, &other[index], definitions);
                }
            }
            _ => {}
        }
    }
}

fn add_constraints(inlined: &mut Value, own: &Value) {
    for keyword in BOUNDS {
        if let Some(bound) = own.get(keyword) {
            tighten(inlined, keyword, bound.clone());
        }
    }
    for keyword in ["pattern", "format"] {
        if let Some(text) = own[keyword].as_str()
            && has_type(inlined, "string")
        {
            add(inlined, keyword, text);
        }
    }
}
