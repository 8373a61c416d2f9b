//! Asks a parameter's type what its schema does not say.
//!
//! The type is offered a value in one place, with plain values around it, and serde's complaint
//! shows how that place is read.

use std::panic::catch_unwind;

use serde_json::{Map, Value};

use super::filler::{filler, members, required_items, required_members};
use super::keywords::items;
use crate::schema::error::SchemaError;
use crate::schema::path;

/// Gives serde's error for the JSON text, or `None` if the type takes it.
pub(crate) type Complaint = fn(&str) -> Option<String>;

/// Puts a value in one place of a parameter, and gives the type's complaint.
pub(in crate::schema) type Offer<'a> = &'a dyn Fn(Value) -> Option<String>;

/// Looks at the schema of one place. It may mark the schema, or give a reason to refuse the type.
pub(super) type Inspect = fn(&mut Value, Offer<'_>) -> Result<(), String>;

/// The key that is offered to a map. It suits both strings and integers.
pub(super) const MAP_KEY: &str = "7";

/// Inspects each place in `schema`, which is what schemars wrote for the parameter `name`.
pub(super) fn probe(
    name: &str,
    schema: &mut Value,
    definitions: &mut Map<String, Value>,
    complaint: Complaint,
    inspect: Inspect,
) -> Result<(), SchemaError> {
    let mut probe = Probe {
        definitions,
        followed: Vec::new(),
        inspect,
    };
    // A made-up value may break a constraint that the type's `Deserialize` counts on.
    let offer = |value: Value| {
        let text = value.to_string();
        catch_unwind(|| complaint(&text)).unwrap_or_else(|_| Some("it panicked".to_owned()))
    };
    probe.visit(schema, name, &offer)
}

/// The object that `schema` describes, with `value` under `key` and a filler for what else it needs.
pub(super) fn object_with(schema: &Value, key: &str, value: Value) -> Value {
    Surroundings::of(schema).around(key, value)
}

struct Probe<'a> {
    definitions: &'a mut Map<String, Value>,
    followed: Vec<String>,
    inspect: Inspect,
}

impl Probe<'_> {
    fn visit(
        &mut self,
        schema: &mut Value,
        place: &str,
        offer: Offer<'_>,
    ) -> Result<(), SchemaError> {
        if !schema.is_object() {
            return Ok(());
        }
        (self.inspect)(schema, offer).map_err(|why| SchemaError::unsupported(place, why))?;
        self.follow_a_reference(schema, place, offer)?;
        self.visit_members(schema, place, offer)?;
        self.visit_items(schema, place, offer)?;
        self.visit_parts(schema, place, offer)
    }

    fn follow_a_reference(
        &mut self,
        schema: &Value,
        place: &str,
        offer: Offer<'_>,
    ) -> Result<(), SchemaError> {
        let Some(name) = schema["$ref"]
            .as_str()
            .and_then(|to| to.strip_prefix("#/$defs/"))
        else {
            return Ok(());
        };
        if self.followed.iter().any(|followed| followed == name) {
            return Ok(());
        }
        let Some(mut definition) = self.definitions.get_mut(name).map(Value::take) else {
            return Ok(());
        };
        self.followed.push(name.to_owned());
        let visited = self.visit(&mut definition, place, offer);
        self.definitions.insert(name.to_owned(), definition);
        visited
    }

    fn visit_members(
        &mut self,
        schema: &mut Value,
        place: &str,
        offer: Offer<'_>,
    ) -> Result<(), SchemaError> {
        let surroundings = Surroundings::of(schema);
        if let Some(Value::Object(properties)) = schema.get_mut("properties") {
            for (name, property) in properties {
                let offer_it = |value| offer(surroundings.around(name, value));
                self.visit(property, &path::join(place, name), &offer_it)?;
            }
        }
        let any_key = path::join(place, "*");
        let offer_an_entry = |value| offer(surroundings.around(MAP_KEY, value));
        if let Some(Value::Object(by_pattern)) = schema.get_mut("patternProperties") {
            for values in by_pattern.values_mut() {
                self.visit(values, &any_key, &offer_an_entry)?;
            }
        }
        for keyword in ["additionalProperties", "unevaluatedProperties"] {
            if let Some(values) = schema.get_mut(keyword) {
                self.visit(values, &any_key, &offer_an_entry)?;
            }
        }
        Ok(())
    }

    fn visit_items(
        &mut self,
        schema: &mut Value,
        place: &str,
        offer: Offer<'_>,
    ) -> Result<(), SchemaError> {
        if schema.get("items").is_none() && schema.get("prefixItems").is_none() {
            return Ok(());
        }
        let place = format!("{place}[]");
        let fillers = required_items(schema);
        let offer_at = |index: usize, value: Value| {
            let mut all = fillers.clone();
            match all.get_mut(index) {
                Some(item) => *item = value,
                None => all.push(value),
            }
            offer(all.into())
        };
        if let Some(Value::Array(tuple)) = schema.get_mut("prefixItems") {
            for (index, item) in tuple.iter_mut().enumerate() {
                self.visit(item, &place, &|value| offer_at(index, value))?;
            }
        }
        match schema.get_mut("items") {
            Some(item) => self.visit(item, &place, &|value| offer_at(0, value)),
            None => Ok(()),
        }
    }

    /// A flattened enum's variant shares its object with the struct's fields and the other enums.
    fn visit_parts(
        &mut self,
        schema: &mut Value,
        place: &str,
        offer: Offer<'_>,
    ) -> Result<(), SchemaError> {
        for keyword in ["anyOf", "oneOf", "allOf"] {
            for index in 0..items(schema, keyword).len() {
                let mut shared = required_members(schema);
                for (other, part) in items(schema, "allOf").iter().enumerate() {
                    if (keyword != "allOf" || other != index)
                        && let Value::Object(members) = filler(part)
                    {
                        shared.extend(members);
                    }
                }
                let offer_it = |value| offer(joined(value, &shared));
                self.visit(&mut schema[keyword][index], place, &offer_it)?;
            }
        }
        Ok(())
    }
}

/// What an object needs beside the member that is offered.
struct Surroundings {
    /// The members that choose an enum's variant.
    tags: Map<String, Value>,
    required: Map<String, Value>,
}

impl Surroundings {
    fn of(schema: &Value) -> Self {
        let mut tags = Map::new();
        for (name, property) in schema["properties"].as_object().into_iter().flatten() {
            if let Some(tag) = property.get("const") {
                tags.insert(name.clone(), tag.clone());
            }
        }
        Self {
            tags,
            required: members(schema),
        }
    }

    /// The fillers go last, so that a complaint about one of them cannot hide that about `value`.
    fn around(&self, key: &str, value: Value) -> Value {
        let mut object = self.tags.clone();
        object.insert(key.to_owned(), value);
        joined(object.into(), &self.required)
    }
}

/// `value`, with those of `members` that it lacks if it is an object.
fn joined(mut value: Value, members: &Map<String, Value>) -> Value {
    if let Value::Object(object) = &mut value {
        for (key, member) in members {
            object.entry(key).or_insert_with(|| member.clone());
        }
    }
    value
}
