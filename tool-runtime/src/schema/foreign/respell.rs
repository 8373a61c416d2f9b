//! Rewrites the keywords of one schema that other dialects spell differently. Each is known by its
//! shape, which is invalid or meaningless in draft 2020-12.

use serde_json::{Map, Number, Value, json};

use super::dialect::is_kept_annotation;

type Keywords = Map<String, Value>;

const NUMERIC: &[&str] = &[
    "minimum",
    "maximum",
    "minItems",
    "maxItems",
    "minLength",
    "maxLength",
    "minProperties",
    "maxProperties",
];

/// The keywords that apply other schemas to the same value.
const IN_PLACE: &[&str] = &["$ref", "allOf", "anyOf", "oneOf", "if", "dependentSchemas"];

/// The schemas inside `keywords` have been translated already.
pub(super) fn respell(keywords: &mut Keywords) {
    // Gemini's are protobuf's 64-bit integers, which its JSON writes as strings.
    for keyword in NUMERIC {
        if let Some(value) = keywords.get_mut(*keyword) {
            unquote(value);
        }
    }
    exclusive_bound(keywords, "exclusiveMinimum", "minimum");
    exclusive_bound(keywords, "exclusiveMaximum", "maximum");
    tuple(keywords);
    dependencies(keywords);
    unevaluated_properties(keywords);
    gemini_types(keywords);
    nullable(keywords);
}

fn unquote(value: &mut Value) {
    if let Some(text) = value.as_str()
        && let Ok(number) = text.parse::<Number>()
    {
        *value = number.into();
    }
}

fn exclusive_bound(keywords: &mut Keywords, exclusive: &str, inclusive: &str) {
    let Some(&Value::Bool(is_exclusive)) = keywords.get(exclusive) else {
        return;
    };
    keywords.shift_remove(exclusive);
    if is_exclusive && let Some(bound) = keywords.shift_remove(inclusive) {
        keywords.insert(exclusive.into(), bound);
    }
}

fn tuple(keywords: &mut Keywords) {
    let rest = keywords.shift_remove("additionalItems");
    if !keywords.get("items").is_some_and(Value::is_array) {
        return;
    }
    if let Some(items) = keywords.shift_remove("items")
        && items != json!([])
    {
        add(keywords, "prefixItems", items);
    }
    if let Some(rest) = rest {
        keywords.insert("items".into(), rest);
    }
}

fn dependencies(keywords: &mut Keywords) {
    let Some(Value::Object(all)) = keywords.shift_remove("dependencies") else {
        return;
    };
    let (names, schemas): (Keywords, Keywords) =
        all.into_iter().partition(|(_, needed)| needed.is_array());
    if !names.is_empty() {
        add(keywords, "dependentRequired", names.into());
    }
    if !schemas.is_empty() {
        add(keywords, "dependentSchemas", schemas.into());
    }
}

/// Where no other schema can evaluate a key, it is `additionalProperties`, which the tree holds.
fn unevaluated_properties(keywords: &mut Keywords) {
    if !applies_others(keywords)
        && let Some(schema) = keywords.shift_remove("unevaluatedProperties")
    {
        keywords.entry("additionalProperties").or_insert(schema);
    }
}

fn applies_others(keywords: &Keywords) -> bool {
    IN_PLACE.iter().any(|one| keywords.contains_key(*one))
}

/// Gemini writes types in capitals and every choice as a string, and lists no `null` among them.
fn gemini_types(keywords: &mut Keywords) {
    let mut is_gemini = keywords.get("format").is_some_and(|name| name == "enum");
    if is_gemini {
        keywords.shift_remove("format");
    }
    let names = match keywords.get_mut("type") {
        Some(Value::Array(names)) => names.as_mut_slice(),
        Some(name) => std::slice::from_mut(name),
        None => &mut [],
    };
    for name in names {
        if let Value::String(name) = name {
            is_gemini |= name.contains(char::is_uppercase);
            name.make_ascii_lowercase();
        }
    }
    let name = keywords.get("type").and_then(Value::as_str);
    let is_numeric = matches!(name, Some("integer" | "number"));
    if matches!(name, Some("type_unspecified" | "any")) {
        keywords.shift_remove("type");
    }
    let is_nullable = keywords.get("nullable") == Some(&Value::Bool(true));
    if is_gemini && let Some(Value::Array(choices)) = keywords.get_mut("enum") {
        if is_numeric {
            choices.iter_mut().for_each(unquote);
        }
        if is_nullable && !choices.contains(&Value::Null) {
            choices.push(Value::Null);
        }
    }
}

fn nullable(keywords: &mut Keywords) {
    if keywords.shift_remove("nullable") != Some(Value::Bool(true)) {
        return;
    }
    if applies_others(keywords) {
        // The other schemas would refuse `null`, whatever the type says.
        let (annotations, rules): (Keywords, Keywords) = std::mem::take(keywords)
            .into_iter()
            .partition(|(keyword, _)| is_kept_annotation(keyword));
        *keywords = annotations;
        keywords.insert("anyOf".into(), json!([rules, {"type": "null"}]));
        return;
    }
    match keywords.get_mut("type") {
        Some(Value::Array(names)) => names.push("null".into()),
        Some(name) => *name = json!([name.take(), "null"]),
        None => {}
    }
}

/// Where two spellings of one keyword meet, both hold.
pub(super) fn add(keywords: &mut Keywords, keyword: &str, value: Value) {
    let Some(present) = keywords.get(keyword) else {
        keywords.insert(keyword.into(), value);
        return;
    };
    if *present == value {
        return;
    }
    // An `allOf` that is no array is refused by the parser.
    if let Value::Array(parts) = keywords.entry("allOf").or_insert(json!([])) {
        parts.push(json!({keyword: value}));
    }
}
