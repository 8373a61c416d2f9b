//! Decides whether a tool can be strict, for itself and within one request's limits.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::facts::{self, ANTHROPIC_STRICT, OPENAI_STRICT};
use super::{Api, view};
use crate::schema::node::{Node, Types};
use crate::schema::{Schema, subschemas};

/// What the strict tools of one request have used so far.
#[derive(Default)]
pub(super) struct Budget {
    tools: usize,
    optionals: usize,
    unions: usize,
}

/// The strict schema and the sentences for the description, or why there is none.
pub(super) fn view(
    api: Api,
    schema: &Schema,
    budget: &mut Budget,
) -> Result<(Value, Vec<String>), String> {
    let is_openai = matches!(api, Api::OpenAiChat | Api::OpenAiResponses);
    let mut obstacle = None;
    // `not` and `allOf` move into the description, so what they hold is no obstacle.
    let mut described: HashSet<*const Node> = HashSet::new();
    schema.visit(&mut |place, node| {
        for part in node.all_of.iter().chain(node.not.as_deref()) {
            part.visit("", &mut |_, inner| _ = described.insert(inner));
        }
        let found = obstacle_in(node, is_openai, place.is_empty())
            .filter(|_| !described.contains(&std::ptr::from_ref(node)));
        obstacle = obstacle.take().or_else(|| {
            Some(format!(
                "{} {}",
                if place.is_empty() {
                    "the root".to_owned()
                } else {
                    format!("`{place}`")
                },
                found?
            ))
        });
    });
    obstacle.map_or(Ok(()), Err)?;

    let mut json = schema.to_json();
    let sentences = view::restrict(
        &mut json,
        if is_openai {
            &OPENAI_STRICT
        } else {
            &ANTHROPIC_STRICT
        },
    );
    let mut size = Size::default();
    close(&mut json, is_openai, 0, &mut size);
    let limits: &[(usize, usize, &str)] = if is_openai {
        &[
            (
                size.properties,
                facts::MAX_PROPERTIES,
                "properties in one schema",
            ),
            (size.levels, facts::MAX_LEVELS, "levels in one schema"),
            (
                size.enum_values,
                facts::MAX_ENUM_VALUES,
                "enum values in one schema",
            ),
            (
                size.characters,
                facts::MAX_CHARACTERS,
                "characters of names and values in one schema",
            ),
            (
                size.large_enum,
                facts::LARGE_ENUM.1,
                "characters in one large enum",
            ),
        ]
    } else {
        &[
            (
                budget.tools + 1,
                facts::MAX_STRICT_TOOLS,
                "strict tools in one request",
            ),
            (
                budget.optionals + size.optionals,
                facts::MAX_STRICT_OPTIONALS,
                "optional parameters in one request",
            ),
            (
                budget.unions + size.unions,
                facts::MAX_STRICT_UNIONS,
                "unions in one request",
            ),
        ]
    };
    if let Some((_, limit, what)) = limits.iter().find(|(used, limit, _)| used > limit) {
        return Err(format!("it would exceed {limit} {what}"));
    }
    *budget = Budget {
        tools: budget.tools + 1,
        optionals: budget.optionals + size.optionals,
        unions: budget.unions + size.unions,
    };
    Ok((json, sentences))
}

fn obstacle_in(node: &Node, is_openai: bool, is_root: bool) -> Option<&'static str> {
    let is_union = !node.any_of.is_empty() || !node.one_of.is_empty();
    let is_map = !node.pattern_properties.is_empty()
        || (!node.is_closed()
            && (node.additional.is_some() || (node.properties.is_empty() && !is_root)));
    Some(match node.types {
        _ if node.reference.is_some() => return (!is_openai).then_some("is recursive"),
        Types::ANY if is_union && node.properties.is_empty() => return None,
        _ if is_union => "has a union beside other keywords",
        Types::ANY => "has no single type",
        _ if node
            .properties
            .iter()
            .any(|property| property.node.types == Types::NONE) =>
        {
            "forbids a key"
        }
        types if types.has(Types::OBJECT) && is_map => {
            "is a map, and strict objects have fixed keys"
        }
        types
            if types.has(Types::OBJECT)
                && node
                    .required
                    .iter()
                    .any(|name| node.property(name).is_none()) =>
        {
            "requires a key that it does not declare"
        }
        types
            if types.has(Types::ARRAY)
                && (node.items.is_none() || !node.prefix_items.is_empty()) =>
        {
            "is a tuple or an untyped array"
        }
        _ => return None,
    })
}

#[derive(Default)]
struct Size {
    properties: usize,
    optionals: usize,
    unions: usize,
    levels: usize,
    enum_values: usize,
    characters: usize,
    large_enum: usize,
}

/// Closes every object. With `all_required`, an optional property becomes a union with `null`.
fn close(schema: &mut Value, all_required: bool, level: usize, size: &mut Size) {
    let level = level + usize::from(schema["type"] == "object" || schema["type"] == "array");
    size.levels = size.levels.max(level);
    size.unions += usize::from(schema.get("anyOf").is_some());
    if let Some(choices) = schema["enum"].as_array() {
        let characters = choices
            .iter()
            .map(|choice| choice.as_str().map_or(1, str::len))
            .sum();
        size.enum_values += choices.len();
        size.characters += characters;
        size.large_enum = size.large_enum.max(if choices.len() > facts::LARGE_ENUM.0 {
            characters
        } else {
            0
        });
    }
    subschemas(schema)
        .into_iter()
        .for_each(|inner| close(inner, all_required, level, size));
    if schema["type"] != "object" {
        return;
    }
    let required = schema["required"].as_array().cloned().unwrap_or_default();
    let mut names = Vec::new();
    for (name, property) in schema["properties"].as_object_mut().into_iter().flatten() {
        let is_optional = !required.iter().any(|one| one == name);
        size.properties += 1;
        size.characters += name.len();
        size.optionals += usize::from(is_optional);
        if is_optional && all_required {
            *property = nullable(property.take());
        }
        names.push(name.clone());
    }
    if all_required {
        schema["required"] = names.into();
    }
    schema["additionalProperties"] = false.into();
}

fn nullable(mut schema: Value) -> Value {
    let null = json!({"type": "null"});
    if schema.get("anyOf").is_none() && schema["type"] != "null" {
        let description = schema
            .as_object_mut()
            .and_then(|keywords| keywords.shift_remove_entry("description"));
        schema = description
            .into_iter()
            .chain([("anyOf".to_owned(), json!([schema]))])
            .collect();
    }
    if let Some(Value::Array(branches)) = schema.get_mut("anyOf")
        && !branches.contains(&null)
    {
        branches.push(null);
    }
    schema
}
