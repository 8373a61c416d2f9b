//! Builds the tree for Rust types, from what schemars says of them.

mod flatten;
mod limit;
mod normalise;
mod overlap;

use schemars::SchemaGenerator;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

pub use self::limit::Limit;
use self::normalise::{Contract, normalise};
use super::constraint::{Constraint, show};
use super::node::Node;
use super::parse::SENSITIVE;
use super::{Schema, SchemaError, Walk};
use crate::json::{Json, Num};

pub(crate) type SchemaFn = fn(&mut SchemaGenerator) -> schemars::Schema;

/// One parameter of a function.
pub(crate) struct Field {
    pub name: &'static str,
    pub description: String,
    pub schema: SchemaFn,
    pub optional: bool,
    pub sensitive: bool,
    pub limits: Vec<Limit>,
    pub default: Option<Value>,
    pub examples: Vec<Value>,
}

/// The schema of a function's parameters, as one closed object.
pub(crate) fn input(fields: &[Field]) -> Result<Schema, SchemaError> {
    let mut generator = generator(Contract::Input);
    let mut properties = Map::new();
    for field in fields {
        let mut schema = (field.schema)(&mut generator).to_value();
        normalise::unwrap_bool(&mut schema);
        if field.optional {
            normalise::strip_null(&mut schema);
        }
        for limit in &field.limits {
            limit
                .apply(&mut schema)
                .map_err(|why| SchemaError::new(field.name, why))?;
        }
        if let Some(keywords) = schema.as_object_mut() {
            keywords.insert("description".into(), field.description.clone().into());
            keywords.extend(field.default.clone().map(|value| ("default".into(), value)));
            keywords.extend(
                (!field.examples.is_empty())
                    .then(|| ("examples".into(), field.examples.clone().into())),
            );
            keywords.extend(field.sensitive.then(|| (SENSITIVE.into(), true.into())));
        }
        properties.insert(field.name.into(), schema);
    }
    let required: Vec<&str> = fields
        .iter()
        .filter(|field| !field.optional && field.default.is_none())
        .map(|field| field.name)
        .collect();
    let schema = finish(
        json!({"type": "object", "properties": properties, "required": required}),
        generator,
        Contract::Input,
    )?;
    contradictions(&schema)
        .into_iter()
        .next()
        .map_or(Ok(schema), Err)
}

/// The schema of a result.
pub(crate) fn output(schema: SchemaFn) -> Result<Schema, SchemaError> {
    let mut generator = generator(Contract::Output);
    let schema = schema(&mut generator).to_value();
    finish(schema, generator, Contract::Output)
}

fn generator(contract: Contract) -> SchemaGenerator {
    // Inlining also lets schemars see through a newtype, whose constraints it would otherwise drop.
    let settings =
        SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
    if contract == Contract::Input {
        settings.for_deserialize()
    } else {
        settings.for_serialize()
    }
    .into_generator()
}

fn finish(
    mut root: Value,
    mut generator: SchemaGenerator,
    contract: Contract,
) -> Result<Schema, SchemaError> {
    normalise(&mut root, "", contract)?;
    let mut definitions = generator.take_definitions(false);
    for (name, definition) in &mut definitions {
        normalise(definition, name, contract)?;
    }
    if let Some(root) = root.as_object_mut() {
        root.insert("$defs".into(), definitions.into());
    }
    Schema::parse(&root)
}

/// Ranges that nothing fits, and defaults and examples that their own schema refuses.
pub(crate) fn contradictions(schema: &Schema) -> Vec<SchemaError> {
    let mut found = Vec::new();
    schema.visit(&mut |place, node| {
        if is_empty_range(node) {
            found.push(SchemaError::new(
                place,
                "no value fits between its minimum and its maximum",
            ));
        }
        let samples = node
            .default
            .iter()
            .map(|value| ("default", value))
            .chain(node.examples.iter().map(|value| ("example", value)));
        for (kind, value) in samples {
            if !Walk::new(schema, 1 << 16).accepts(node, &Json::from(value)) {
                found.push(SchemaError::new(
                    place,
                    format!("the {kind} {} breaks its own constraints", show(value)),
                ));
            }
        }
    });
    found
}

fn is_empty_range(node: &Node) -> bool {
    use Constraint::{MaxItems, MaxKeys, MaxLength, MinItems, MinKeys, MinLength};
    let crossed = |((min, above), (max, below)): ((Num, bool), (Num, bool))| {
        min > max || (min == max && (above || below))
    };
    let sizes_cross = |low: &Constraint| {
        node.constraints.iter().any(|high| match (low, high) {
            (MinLength(min), MaxLength(max))
            | (MinItems(min), MaxItems(max))
            | (MinKeys(min), MaxKeys(max)) => min > max,
            _ => false,
        })
    };
    node.bound(false).zip(node.bound(true)).is_some_and(crossed)
        || node.constraints.iter().any(sizes_cross)
}

/// Whether `schema` names `name` in its `type`.
fn has_type(schema: &Value, name: &str) -> bool {
    schema["type"] == name
        || schema["type"]
            .as_array()
            .is_some_and(|names| names.iter().any(|one| one == name))
}
