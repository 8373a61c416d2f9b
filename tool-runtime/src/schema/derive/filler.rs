//! Makes up a plain value that a type will probably take, from what schemars wrote for the type.

use serde_json::{Map, Value, json};

use super::forms::is_decimal;
use super::keywords::{has_type, items, required, type_names};

/// Serde implements arrays up to this size.
const LONGEST_ARRAY: u64 = 32;

/// It ignores the constraints, which serde does not know.
pub(super) fn filler(schema: &Value) -> Value {
    let given = schema.get("const").or(items(schema, "enum").first());
    if let Some(given) = given.or(items(schema, "examples").first()) {
        return given.clone();
    }
    if has_type(schema, "null") {
        return Value::Null;
    }
    match type_names(schema).next() {
        Some("object") => members(schema).into(),
        Some("array") => required_items(schema).into(),
        Some("string") if is_decimal(schema) => json!("1"),
        Some("string") => text(schema["format"].as_str().unwrap_or_default()).into(),
        Some("boolean") => json!(true),
        Some(_) => json!(1),
        None => parts(schema).next().map_or(Value::Null, filler),
    }
}

/// The members that an object needs, with those of one variant of each flattened enum.
pub(super) fn members(schema: &Value) -> Map<String, Value> {
    let mut all = required_members(schema);
    for part in parts(schema) {
        all.extend(members(part));
    }
    all
}

pub(super) fn required_members(schema: &Value) -> Map<String, Value> {
    let member = |name: &str| (name.to_owned(), filler(&schema["properties"][name]));
    required(schema).map(member).collect()
}

/// The items of a tuple or of an array of one size. A list needs none.
pub(super) fn required_items(schema: &Value) -> Vec<Value> {
    if let Value::Array(tuple) = &schema["prefixItems"] {
        return tuple.iter().map(filler).collect();
    }
    match schema["minItems"].as_u64() {
        Some(size @ ..=LONGEST_ARRAY) if schema["maxItems"] == size => {
            vec![filler(&schema["items"]); size as usize]
        }
        _ => Vec::new(),
    }
}

/// The first branch of each union, and every part of an `allOf`.
fn parts(schema: &Value) -> impl Iterator<Item = &Value> {
    let branches = ["oneOf", "anyOf"].map(|union| items(schema, union).first());
    branches.into_iter().flatten().chain(items(schema, "allOf"))
}

fn text(format: &str) -> &'static str {
    match format {
        "date" => "2030-01-31",
        "time" => "10:00:00Z",
        "date-time" => "2030-01-31T10:00:00Z",
        "partial-time" => "10:00:00",
        "partial-date-time" => "2030-01-31T10:00:00",
        "zoned-date-time" => "2030-01-31T10:00:00[UTC]",
        "duration" => "PT1H",
        "email" => "ana@example.com",
        "uri" => "https://example.com/",
        "ip" | "ipv4" => "192.0.2.1",
        "ipv6" => "::1",
        "uuid" => "123e4567-e89b-42d3-a456-426614174000",
        _ => "a",
    }
}
