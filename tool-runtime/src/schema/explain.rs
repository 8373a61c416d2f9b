//! Finds what a problem must say: what was expected, what came, and what was probably meant.

use serde_json::Value;
use tool_syntax::name::{fold, nearest};

use super::constraint::Constraint;
use super::near_miss::{format_flaw, has_a_decimal_comma};
use super::node::Node;
use super::path::ValuePath;
use super::spellings::composed;
use super::tree::Schema;
use super::types::Types;
use crate::json::{Json, KeyAndValue};
use crate::messages::{Expected, Fault, Got, JsonType, RequiredKey};

/// How far into unions and lists a message goes.
const LEVELS: usize = 2;
const MAX_BRANCHES: usize = 20;

/// What to send for `node`.
pub(super) fn expected<'s>(schema: &'s Schema, node: &'s Node) -> Expected<'s> {
    describe(schema, node, LEVELS)
}

/// What to send for a union.
pub(super) fn either<'s>(schema: &'s Schema, branches: &'s [Node]) -> Expected<'s> {
    describe_each(schema, branches, LEVELS - 1)
}

fn describe<'s>(schema: &'s Schema, node: &'s Node, levels: usize) -> Expected<'s> {
    let node = schema.resolve(node);
    if !node.branches().is_empty() && levels > 0 {
        return describe_each(schema, node.branches(), levels - 1);
    }
    // Choices or a format say more than the type does.
    for constraint in node.published_constraints() {
        match constraint {
            Constraint::Choices(choices) => return Expected::OneOf(choices),
            Constraint::Format(format) => return Expected::Format(format),
            _ => {}
        }
    }
    if node.types == Types::ANY {
        return Expected::Anything;
    }
    let types = node
        .types
        .each()
        .map(|(one, _)| describe_type(schema, node, one, levels));
    let requirements = node
        .published_constraints()
        .iter()
        .map(Constraint::requirement);
    Expected::Typed {
        types: types.collect(),
        requirements: requirements.collect(),
    }
}

fn describe_each<'s>(schema: &'s Schema, branches: &'s [Node], levels: usize) -> Expected<'s> {
    let shown = branches.iter().take(MAX_BRANCHES);
    Expected::Either(
        shown
            .map(|branch| describe(schema, branch, levels))
            .collect(),
    )
}

fn describe_type<'s>(
    schema: &'s Schema,
    node: &'s Node,
    one: Types,
    levels: usize,
) -> JsonType<'s> {
    match one {
        Types::NULL => JsonType::Null,
        Types::BOOLEAN => JsonType::Boolean,
        Types::STRING => JsonType::String,
        Types::NUMBER => JsonType::Number,
        Types::INTEGER => JsonType::Integer,
        Types::ARRAY => match &node.items {
            Some(items) if levels > 0 => JsonType::Array {
                items: Some(Box::new(describe(schema, items, levels - 1))),
            },
            _ => JsonType::Array { items: None },
        },
        _ => {
            let required = node.required.iter().map(|name| RequiredKey {
                name,
                tag: node
                    .property(name)
                    .and_then(|property| property.node.only_choice()),
            });
            JsonType::Object {
                required: required.collect(),
            }
        }
    }
}

pub(super) fn got<'v>(value: &'v Json<'v>, path: &ValuePath<'_>) -> Got<'v> {
    if path.withholds_its_value() {
        Got::Secret
    } else {
        Got::Value(value)
    }
}

pub(super) fn wrong_type<'a>(
    schema: &'a Schema,
    node: &'a Node,
    value: &'a Json<'a>,
    path: &ValuePath<'_>,
) -> Fault<'a> {
    if node.types == Types::NONE {
        return Fault::NotAllowed;
    }
    let expected = expected(schema, node);
    let got = got(value, path);
    if wants_a_decimal_point(node, value) {
        return Fault::DecimalComma { got };
    }
    if node.types.overlaps(Types::NUMBER) && value.as_str().is_some() {
        Fault::NotDigits { expected, got }
    } else {
        Fault::WrongType { expected, got }
    }
}

/// Whether `node` takes fractions, and `value` is text with a comma in place of the point.
pub(super) fn wants_a_decimal_point(node: &Node, value: &Json<'_>) -> bool {
    (node.is_decimal || node.types.has(Types::NUMBER))
        && value.as_str().is_some_and(has_a_decimal_comma)
}

pub(super) fn unmet<'a>(
    constraint: &'a Constraint,
    value: &'a Json<'a>,
    path: &ValuePath<'_>,
) -> Fault<'a> {
    let got = if path.withholds_its_value() {
        Got::Secret
    } else {
        got_for(constraint, value)
    };
    Fault::Unmet {
        requirement: constraint.requirement(),
        got,
    }
}

/// The side of `value` that `constraint` is about.
fn got_for<'a>(constraint: &'a Constraint, value: &'a Json<'a>) -> Got<'a> {
    match (constraint, value) {
        (Constraint::MinLength(_) | Constraint::MaxLength(_), Json::String(text)) => {
            Got::TextOfLength {
                text,
                characters: text.chars().count(),
            }
        }
        (Constraint::MinKeys(_) | Constraint::MaxKeys(_), Json::Object(entries)) => Got::Keys {
            count: entries.len(),
        },
        (Constraint::Choices(choices), Json::String(text)) => {
            match nearest(text, choices.iter().filter_map(Value::as_str)) {
                Some(nearest) if composed(nearest) == composed(text) => Got::Decomposed { text },
                Some(nearest) => Got::Misspelling { text, nearest },
                None => Got::Value(value),
            }
        }
        (Constraint::Format(format), Json::String(text)) => match format_flaw(format.name, text) {
            Some(flaw) => Got::Flawed { text, flaw },
            None => Got::Value(value),
        },
        _ => Got::Value(value),
    }
}

pub(super) fn missing<'s>(schema: &'s Schema, object: &'s Node, name: &str) -> Fault<'s> {
    let expected = match object.property(name) {
        Some(property) => expected(schema, &property.node),
        None => Expected::Anything,
    };
    Fault::Missing { expected }
}

pub(super) fn unknown_key<'s>(node: &'s Node, key: &str, entries: &[KeyAndValue<'_>]) -> Fault<'s> {
    if !node.pattern_properties.is_empty() {
        let patterns = node
            .pattern_properties
            .iter()
            .map(|one| one.pattern.as_str());
        return Fault::KeyMatchesNoPattern {
            patterns: patterns.collect(),
        };
    }
    if node.properties.is_empty() {
        return Fault::NoKeysAllowed;
    }
    let names = node
        .properties
        .iter()
        .map(|property| property.name.as_str());
    let Some(nearest) = nearest(key, names.clone()) else {
        return Fault::UnknownKey {
            known: names.collect(),
        };
    };
    let folded = fold(nearest);
    let spellings = entries
        .iter()
        .filter(|(other, _)| other.len() <= 128 && fold(other) == folded);
    if spellings.count() > 1 {
        Fault::RespeltKey { key: nearest }
    } else {
        Fault::MisspeltKey { nearest }
    }
}
