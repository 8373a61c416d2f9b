//! Decides whether a tool can be strict, for itself and within one request's limits.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::facts::{self, ANTHROPIC_STRICT, OPENAI_STRICT};
use super::view::View;
use crate::catalog::Tool;
use crate::schema::node::Node;
use crate::schema::types::Types;
use crate::schema::{Schema, subschemas};

/// Whose rules a strict mode follows.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Family {
    /// No recursion, and limits on a whole request.
    Anthropic,
    /// Every property is required, and the limits are on each schema.
    OpenAi,
}

/// What the strict tools of one request have used so far.
#[derive(Clone, Copy, Default)]
pub(super) struct Quota {
    tools: usize,
    optionals: usize,
    unions: usize,
}

/// The strict view of a tool's schema, or why there is none.
pub(super) fn view(family: Family, tool: &Tool, quota: &mut Quota) -> Result<View, String> {
    let schema = &tool.input;
    if let Some(obstacle) = first_obstacle(family, schema) {
        return Err(obstacle);
    }
    let dialect = match family {
        Family::Anthropic => &ANTHROPIC_STRICT,
        Family::OpenAi => &OPENAI_STRICT,
    };
    let mut view = View::restricted(schema, dialect, tool.language);
    let mut size = Size::default();
    close(&mut view.schema, family, 0, &mut size);
    let used = Quota {
        tools: quota.tools + 1,
        optionals: quota.optionals + size.optionals,
        unions: quota.unions + size.unions,
    };
    match family {
        Family::Anthropic => used.check()?,
        Family::OpenAi => size.check()?,
    }
    *quota = used;
    Ok(view)
}

fn first_obstacle(family: Family, schema: &Schema) -> Option<String> {
    // `not` and `allOf` move into the description, so what they hold is no obstacle.
    let mut described: HashSet<*const Node> = HashSet::new();
    let mut first = None;
    schema.visit(&mut |place, node| {
        for part in node.all_of.iter().chain(node.not.as_deref()) {
            part.visit("", &mut |_, inner| {
                described.insert(inner);
            });
        }
        if first.is_some() || described.contains(&std::ptr::from_ref(node)) {
            return;
        }
        first = obstacle(node, family, place).map(|obstacle| match place {
            "" => format!("the root {obstacle}"),
            _ => format!("`{place}` {obstacle}"),
        });
    });
    first
}

fn obstacle(node: &Node, family: Family, place: &str) -> Option<&'static str> {
    if node.null_clears && family == Family::OpenAi {
        return Some("is cleared by null, which strict mode sends for a value that is left out");
    }
    if node.reference.is_some() {
        return (family == Family::Anthropic).then_some("is recursive");
    }
    if node.delegated.is_some() {
        return Some("has a rule that strict mode cannot hold, such as `if` or a look-ahead");
    }
    if place.is_empty() && !node.all_of.is_empty() {
        return Some("has an `allOf`");
    }
    if !node.branches().is_empty() {
        let is_bare = node.types == Types::ANY && node.properties.is_empty();
        return (!is_bare).then_some("has a union beside other keywords");
    }
    if node.types == Types::ANY {
        return Some("has no single type");
    }
    if node
        .properties
        .iter()
        .any(|property| property.node.types == Types::NONE)
    {
        return Some("forbids a key");
    }
    if node.types.has(Types::OBJECT) {
        if is_map(node, place) {
            return Some("is a map, and strict objects have fixed keys");
        }
        if node
            .required
            .iter()
            .any(|name| node.property(name).is_none())
        {
            return Some("requires a key that it does not declare");
        }
    }
    if node.types.has(Types::ARRAY) && (node.items.is_none() || !node.prefix_items.is_empty()) {
        return Some("is a tuple or an untyped array");
    }
    None
}

fn is_map(object: &Node, place: &str) -> bool {
    if !object.pattern_properties.is_empty() {
        return true;
    }
    // A root without properties is a tool without parameters.
    let is_shapeless = object.properties.is_empty() && !place.is_empty();
    !object.is_closed() && (object.additional.is_some() || is_shapeless)
}

#[derive(Default)]
struct Size {
    properties: usize,
    optionals: usize,
    unions: usize,
    levels: usize,
    enum_values: usize,
    characters: usize,
    /// The characters of the largest enum that counts as large.
    large_enum: usize,
}

impl Size {
    fn add_enum(&mut self, choices: &[Value]) {
        let characters = choices
            .iter()
            .map(|choice| choice.as_str().map_or(1, str::len))
            .sum();
        self.enum_values += choices.len();
        self.characters += characters;
        if choices.len() > facts::LARGE_ENUM_VALUES {
            self.large_enum = self.large_enum.max(characters);
        }
    }

    fn check(&self) -> Result<(), String> {
        at_most(
            self.properties,
            facts::MAX_PROPERTIES,
            "properties in one schema",
        )?;
        at_most(self.levels, facts::MAX_LEVELS, "levels in one schema")?;
        at_most(
            self.enum_values,
            facts::MAX_ENUM_VALUES,
            "enum values in one schema",
        )?;
        at_most(
            self.characters,
            facts::MAX_CHARACTERS,
            "characters of names and values in one schema",
        )?;
        at_most(
            self.large_enum,
            facts::MAX_LARGE_ENUM_CHARACTERS,
            "characters in one large enum",
        )
    }
}

impl Quota {
    fn check(self) -> Result<(), String> {
        at_most(
            self.tools,
            facts::MAX_STRICT_TOOLS,
            "strict tools in one request",
        )?;
        at_most(
            self.optionals,
            facts::MAX_STRICT_OPTIONALS,
            "optional parameters in one request",
        )?;
        at_most(
            self.unions,
            facts::MAX_STRICT_UNIONS,
            "unions in one request",
        )
    }
}

fn at_most(used: usize, max: usize, what: &str) -> Result<(), String> {
    if used > max {
        return Err(format!("it would exceed {max} {what}"));
    }
    Ok(())
}

/// Closes every object, and measures the schema on the way.
fn close(schema: &mut Value, family: Family, outer_levels: usize, size: &mut Size) {
    let is_object = schema["type"] == "object";
    let levels = outer_levels + usize::from(is_object || schema["type"] == "array");
    size.levels = size.levels.max(levels);
    size.unions += usize::from(schema.get("anyOf").is_some());
    if let Some(choices) = schema["enum"].as_array() {
        size.add_enum(choices);
    }
    for inner in subschemas(schema) {
        close(inner, family, levels, size);
    }
    if is_object {
        close_object(schema, family, size);
    }
}

fn close_object(object: &mut Value, family: Family, size: &mut Size) {
    let required = object["required"].as_array().cloned().unwrap_or_default();
    let mut names = Vec::new();
    if let Some(properties) = object["properties"].as_object_mut() {
        for (name, property) in properties {
            let is_optional = !required.iter().any(|one| one == name);
            size.properties += 1;
            size.characters += name.len();
            size.optionals += usize::from(is_optional);
            if is_optional && family == Family::OpenAi {
                *property = nullable(property.take());
            }
            names.push(name.clone());
        }
    }
    if family == Family::OpenAi {
        object["required"] = names.into();
    }
    object["additionalProperties"] = false.into();
}

/// Where every property is required, `null` stands for one that is left out.
fn nullable(mut schema: Value) -> Value {
    if schema.get("anyOf").is_none() && schema["type"] != "null" {
        let mut union = json!({});
        if let Some(description) = schema
            .as_object_mut()
            .and_then(|own| own.shift_remove("description"))
        {
            union["description"] = description;
        }
        union["anyOf"] = json!([schema]);
        schema = union;
    }
    let null = json!({"type": "null"});
    if let Some(Value::Array(branches)) = schema.get_mut("anyOf")
        && !branches.contains(&null)
    {
        branches.push(null);
    }
    schema
}
