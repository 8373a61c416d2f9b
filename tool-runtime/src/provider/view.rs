//! A lossy view of a schema: what a provider cannot take moves into the description.

use serde_json::{Map, Value};

use super::facts::{Dialect, STRUCTURE};
use crate::schema::constraint::Constraint;
use crate::schema::subschemas;

/// Rewrites `schema` for `dialect`, and gives the sentences that belong to the tool as a whole.
pub(super) fn restrict(schema: &mut Value, dialect: &Dialect) -> Vec<String> {
    let definitions = schema["$defs"]
        .as_object()
        .filter(|_| !dialect.keywords.contains(&"$ref"))
        .cloned()
        .unwrap_or_default();
    let mut sentences = restrict_node(schema, dialect, &definitions);
    sentences.extend(
        definitions
            .iter()
            .map(|(name, definition)| format!("The schema of a {name} is {definition}.")),
    );
    sentences
}

fn restrict_node(
    schema: &mut Value,
    dialect: &Dialect,
    definitions: &Map<String, Value>,
) -> Vec<String> {
    let Some(keywords) = schema.as_object_mut() else {
        return Vec::new();
    };
    let mut sentences = Vec::new();
    for (keyword, value) in keywords.clone() {
        if keyword == "oneOf" && !keywords.contains_key("anyOf") {
            keywords.shift_remove(&keyword);
            keywords.insert("anyOf".into(), value);
        } else if !keeps(dialect, &keyword, &value) {
            keywords.shift_remove(&keyword);
            let name = value
                .as_str()
                .and_then(|reference| reference.strip_prefix("#/$defs/"))
                .filter(|_| keyword == "$ref");
            if let Some(name) = name {
                keywords.insert(
                    "type".into(),
                    definitions
                        .get(name)
                        .and_then(|found| found.get("type"))
                        .cloned()
                        .unwrap_or("object".into()),
                );
                sentences.push(format!("A {name}."));
            } else {
                sentences.extend(sentence(&keyword, &value));
            }
        }
    }
    for inner in subschemas(schema) {
        let moved = restrict_node(inner, dialect, definitions);
        if !moved.is_empty() {
            inner["description"] =
                append(inner["description"].as_str().unwrap_or_default(), &moved).into();
        }
    }
    sentences
}

pub(super) fn append(description: &str, sentences: &[String]) -> String {
    match (description, sentences.join(" ")) {
        (_, added) if added.is_empty() => description.to_owned(),
        ("", added) => added,
        (_, added) => format!(
            "{description}{}{added}",
            if description.contains('\n') {
                "\n"
            } else {
                " "
            }
        ),
    }
}

fn keeps(dialect: &Dialect, keyword: &str, value: &Value) -> bool {
    let text = value.as_str().unwrap_or_default();
    let has_large_count = |part: &str| {
        part.split([',', '}'])
            .take(2)
            .any(|count| count.len() > 2 && count.parse::<u32>().is_ok())
    };
    match keyword {
        "enum" => value.as_array().is_some_and(|choices| {
            choices
                .iter()
                .all(|choice| !choice.is_array() && !choice.is_object())
        }),
        _ if STRUCTURE.contains(&keyword) => true,
        _ if !dialect.keywords.contains(&keyword) => false,
        "format" => dialect.formats.contains(&text),
        "minItems" => value
            .as_u64()
            .is_some_and(|min| min <= dialect.max_min_items),
        "pattern" => {
            dialect.any_pattern
                || !(text.contains(r"\b")
                    || text.contains(r"\B")
                    || text.split('{').skip(1).any(has_large_count))
        }
        _ => true,
    }
}

pub(super) fn sentence(keyword: &str, value: &Value) -> Option<String> {
    Some(match (keyword, Constraint::parse(keyword, value, &mut 0)) {
        ("enum", _) => format!("Must be one of {value}."),
        // A full stop after a pattern would read as part of it.
        (_, Some(Ok(constraint @ Constraint::Pattern(_)))) => {
            format!("Must {constraint} (a regular expression).")
        }
        (_, Some(Ok(constraint))) => format!("Must {constraint}."),
        ("$defs", _) => return None,
        ("additionalProperties", _) if *value == false => return None,
        ("additionalProperties", _) => format!("Takes any keys, with values that match {value}."),
        ("default", _) => format!("Default: {value}."),
        ("examples", _) => format!("Examples: {value}."),
        ("deprecated", _) => "Deprecated.".to_owned(),
        ("uniqueItems", _) => "No item may repeat.".to_owned(),
        ("prefixItems", _) => format!("The items, in order, must match {value}."),
        ("not", _) => format!("Must not match {value}."),
        _ => format!("Must also match {{\"{keyword}\":{value}}}."),
    })
}
