//! Finds the paths and socket addresses in a parameter's type.
//!
//! schemars describes both as plain strings. So the type is offered a wrong value in the place of
//! each string, and serde's complaint says what was expected there.

use serde_json::{Map, Value, json};

use super::kind::Meaning;
use crate::schema::parse::MEANING;

/// Gives serde's error for the JSON text, or `None` if the type takes it.
pub(crate) type Complaint = fn(&str) -> Option<String>;

/// Marks each such string in `schema`, which is what schemars wrote for the type.
pub(in crate::schema) fn mark_strings(schema: &mut Value, complaint: Complaint) {
    visit(schema, &|wrong| complaint(&wrong.to_string()));
}

/// `offer` puts a value in the place that `schema` describes, and gives the type's complaint.
fn visit(schema: &mut Value, offer: &dyn Fn(Value) -> Option<String>) {
    if is_a_plain_string(schema)
        && let Some(meaning) = offer(true.into()).as_deref().and_then(expected)
    {
        schema[MEANING] = json!(meaning);
    }
    let tags = tags(schema);
    let Value::Object(keywords) = schema else {
        return;
    };
    let offer_member = |key: &str, value: Value| {
        let mut object = tags.clone();
        object.insert(key.to_owned(), value);
        offer(object.into())
    };
    for (keyword, inner) in keywords {
        match (keyword.as_str(), inner) {
            ("properties", Value::Object(properties)) => {
                for (name, property) in properties {
                    visit(property, &|value| offer_member(name, value));
                }
            }
            ("patternProperties", Value::Object(by_pattern)) => {
                for values in by_pattern.values_mut() {
                    visit(values, &|value| offer_member("1", value));
                }
            }
            ("additionalProperties", values) => visit(values, &|value| offer_member("1", value)),
            ("items", items) => visit(items, &|value| offer(json!([value]))),
            ("prefixItems", Value::Array(items)) => {
                let mut before = Vec::new();
                for item in items {
                    visit(item, &|value| {
                        offer([&before[..], &[value]].concat().into())
                    });
                    before.push(if may_be_a_string(item) {
                        json!("")
                    } else {
                        json!(1)
                    });
                }
            }
            ("anyOf" | "oneOf" | "allOf", Value::Array(branches)) => {
                for branch in branches {
                    visit(branch, offer);
                }
            }
            _ => {}
        }
    }
}

fn expected(complaint: &str) -> Option<Meaning> {
    let (_, expected) = complaint.split_once(", expected ")?;
    if expected.starts_with("path string") {
        return Some(Meaning::Path);
    }
    let is_a_socket = expected.contains("socket address");
    is_a_socket.then_some(Meaning::SocketAddress)
}

fn may_be_a_string(schema: &Value) -> bool {
    schema["type"] == "string" || schema["type"] == json!(["string", "null"])
}

fn is_a_plain_string(schema: &Value) -> bool {
    let says_more = |keyword: &&str| schema.get(keyword).is_some();
    may_be_a_string(schema) && !["format", "enum", "const"].iter().any(says_more)
}

/// The members that choose an enum's variant.
fn tags(schema: &Value) -> Map<String, Value> {
    let mut tags = Map::new();
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        if let Some(tag) = property.get("const") {
            tags.insert(name.clone(), tag.clone());
        }
    }
    tags
}
