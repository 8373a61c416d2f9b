//! The schemas of a function: one for its parameters, and one for its result.

use schemars::SchemaGenerator;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use super::contradictions::check_consistency;
use super::declared::ArgConstraint;
use super::inherit::restore;
use super::lift::{FlattenedGroup, lift};
use super::meanings::mark_a_string;
use super::normalise::{self, Contract, normalise};
use super::probe::{Complaint, Offer, probe};
use super::{buffered, losses};
use crate::messages::Language;
use crate::schema::error::SchemaError;
use crate::schema::limits;
use crate::schema::parse::{self, SENSITIVE, Source};
use crate::schema::tree::Schema;

pub(crate) type SchemaFn = fn(&mut SchemaGenerator) -> schemars::Schema;

/// One parameter of a function.
#[derive(Clone)]
pub(crate) struct Parameter {
    pub name: &'static str,
    pub description: String,
    pub schema: SchemaFn,
    pub complaint: Complaint,
    pub optional: bool,
    pub sensitive: bool,
    pub flattened: bool,
    pub constraints: Vec<ArgConstraint>,
    pub default: Option<Value>,
    pub examples: Vec<Value>,
}

/// The schema of a function's parameters, as one closed object, and those that are flattened in it.
pub(crate) fn input(
    parameters: &[Parameter],
    language: Language,
) -> Result<(Schema, Vec<FlattenedGroup>), SchemaError> {
    let mut generator = generator(Contract::Input);
    let mut properties = Map::new();
    let mut required = Vec::new();
    let mut groups = Vec::new();
    for parameter in parameters {
        let refuse = |why| SchemaError::unsupported(parameter.name, why);
        let mut own = Map::new();
        if parameter.flattened {
            let schema = schema_of(parameter, &mut generator)?;
            let lifted = lift(parameter.name, &schema).map_err(refuse)?;
            own = lifted.properties;
            required.extend(lifted.required);
            groups.push(lifted.group);
        } else {
            own.insert(parameter.name.into(), property(parameter, &mut generator)?);
            if !parameter.optional && parameter.default.is_none() {
                required.push(parameter.name.to_owned());
            }
        }
        for (name, mut property) in own {
            normalise::unwrap_bool(&mut property);
            if parameter.sensitive && property.is_object() {
                property[SENSITIVE] = true.into();
            }
            if properties.insert(name.clone(), property).is_some() {
                return Err(refuse(format!(
                    "two parameters or flattened fields are both called `{name}`; rename one"
                )));
            }
        }
    }
    let root = json!({"type": "object", "properties": properties, "required": required});
    let schema = finish(root, generator, Contract::Input, language)?;
    check_consistency(&schema)?;
    Ok((schema, groups))
}

/// The schema that the parameters would have if none were flattened. No model reads it.
pub(crate) fn nested_input(mut parameters: Vec<Parameter>) -> Result<Schema, SchemaError> {
    for parameter in &mut parameters {
        parameter.flattened = false;
    }
    Ok(input(&parameters, Language::English)?.0)
}

fn schema_of(parameter: &Parameter, generator: &mut SchemaGenerator) -> Result<Value, SchemaError> {
    let mut schema = (parameter.schema)(generator).to_value();
    let mut referrer = SchemaSettings::draft2020_12()
        .for_deserialize()
        .into_generator();
    let referring = (parameter.schema)(&mut referrer).to_value();
    restore(&mut schema, &referring, referrer.definitions());
    for (name, recursive) in generator.definitions_mut() {
        if let Some(own) = referrer.definitions().get(name) {
            restore(recursive, own, referrer.definitions());
        }
    }
    let definitions = generator.definitions_mut();
    probe(
        parameter.name,
        &mut schema,
        definitions,
        parameter.complaint,
        inspect,
    )?;
    Ok(schema)
}

fn inspect(schema: &mut Value, offer: Offer<'_>) -> Result<(), String> {
    mark_a_string(schema, offer);
    buffered::inspect(schema, offer)?;
    losses::inspect(schema, offer)
}

fn property(parameter: &Parameter, generator: &mut SchemaGenerator) -> Result<Value, SchemaError> {
    let mut schema = schema_of(parameter, generator)?;
    normalise::unwrap_bool(&mut schema);
    if parameter.optional {
        normalise::strip_null(&mut schema);
    }
    for constraint in &parameter.constraints {
        constraint
            .apply(&mut schema)
            .map_err(|why| SchemaError::unsupported(parameter.name, why))?;
    }
    if !schema.is_object() {
        return Ok(schema);
    }
    schema["description"] = parameter.description.as_str().into();
    schema[normalise::RENDERED] = true.into();
    if let Some(default) = &parameter.default {
        schema["default"] = default.clone();
    }
    if !parameter.examples.is_empty() {
        schema["examples"] = parameter.examples.clone().into();
    }
    Ok(schema)
}

/// The schema of a result.
pub(crate) fn output(schema: SchemaFn, language: Language) -> Result<Schema, SchemaError> {
    let mut generator = generator(Contract::Output);
    let schema = schema(&mut generator).to_value();
    finish(schema, generator, Contract::Output, language)
}

fn generator(contract: Contract) -> SchemaGenerator {
    let mut settings = SchemaSettings::draft2020_12();
    // Inlining also lets schemars see through a newtype, whose constraints it would otherwise drop.
    settings.inline_subschemas = true;
    match contract {
        Contract::Input => settings.for_deserialize().into_generator(),
        Contract::Output => settings.for_serialize().into_generator(),
    }
}

fn finish(
    mut root: Value,
    mut generator: SchemaGenerator,
    contract: Contract,
    language: Language,
) -> Result<Schema, SchemaError> {
    normalise(&mut root, "", contract, language)?;
    let mut definitions = generator.take_definitions(false);
    for (name, definition) in &mut definitions {
        normalise(definition, name, contract, language)?;
    }
    if let Some(root) = root.as_object_mut() {
        root.insert("$defs".into(), definitions.into());
    }
    parse::document(&root, Source::Derived, &limits::budget())
}
