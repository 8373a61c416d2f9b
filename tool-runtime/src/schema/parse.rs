//! Parses a JSON Schema into the tree. A keyword is enforced, a known annotation, or an error.

use std::collections::HashMap;

use serde_json::{Map, Value};
use tool_syntax::pattern::Pattern;

use super::constraint::{Constraint, Subject, Width};
use super::node::{Node, Property, Types};
use super::references::{self, References};
use super::{SchemaError, Tree, path};
use crate::text::shorten;

/// Marks a parameter whose value is never repeated. It is not published.
pub(super) const SENSITIVE: &str = "x-sensitive";

const MAX_NODES: usize = 50_000;
const MAX_DEPTH: usize = 48;
/// About the size of a node: text and compiled patterns count as one node for each of these.
const NODE_BYTES: usize = 512;
pub(super) const MAX_BYTES: usize = MAX_NODES * NODE_BYTES;

const IGNORED: &[&str] = &[
    "title",
    "$comment",
    "$defs",
    "definitions",
    "readOnly",
    "writeOnly",
    "contentEncoding",
    "contentMediaType",
];
const KEPT: &[&str] = &[
    "description",
    "default",
    "examples",
    "deprecated",
    "$schema",
];
const DIALECTS: &[&str] = &[
    "draft/2020-12/schema",
    "draft/2019-09/schema",
    "draft-07/schema",
    "draft-06/schema",
];

pub(super) fn parse(document: &Value, spent: &mut usize) -> Result<Tree, SchemaError> {
    let mut parser = Parser {
        references: References::new(document),
        wanted: Vec::new(),
        indexes: HashMap::new(),
        spent: 0,
        depth: 0,
    };
    let tree = parser.tree(document);
    *spent += parser.spent / NODE_BYTES;
    tree
}

struct Parser<'v> {
    references: References<'v>,
    /// The recursive references met so far, in the order of the tree's definitions.
    wanted: Vec<&'v str>,
    indexes: HashMap<&'v str, usize>,
    /// The memory taken so far, in bytes. Work that takes none is counted as if it did.
    spent: usize,
    depth: usize,
}

/// Clients show a `$ref` at the root or on a parameter as a string, so those are unrolled once.
#[derive(Clone, Copy, PartialEq)]
enum Level {
    Root,
    Parameter,
    Nested,
}

impl<'v> Parser<'v> {
    fn tree(&mut self, document: &'v Value) -> Result<Tree, SchemaError> {
        let root = self.node(document, "", Level::Root)?;
        let mut definitions: Vec<(String, Node)> = Vec::new();
        while let Some(&reference) = self.wanted.get(definitions.len()) {
            let mut name: String = reference
                .rsplit('/')
                .next()
                .unwrap_or_default()
                .chars()
                .filter(char::is_ascii_alphanumeric)
                .take(64)
                .collect();
            while name.is_empty() || definitions.iter().any(|(taken, _)| *taken == name) {
                name = format!("{name}Def{}", definitions.len());
            }
            let target = self
                .references
                .target(reference)
                .map_err(|why| SchemaError::new(&name, why))?;
            let node = self.node(target, &name, Level::Nested)?;
            definitions.push((name, node));
        }
        match references::endless(&definitions) {
            Some(name) => Err(SchemaError::new(
                name,
                "its `$ref` leads back to itself without entering a value",
            )),
            None => Ok(Tree {
                root,
                definitions,
                size: self.spent / NODE_BYTES,
            }),
        }
    }

    fn node(&mut self, schema: &'v Value, place: &str, level: Level) -> Result<Node, SchemaError> {
        // Whoever reports on the node makes a copy of its place.
        self.spend(NODE_BYTES + place.len(), place)?;
        if self.depth == MAX_DEPTH {
            return Err(SchemaError::new(
                place,
                format!("schemas are nested more than {MAX_DEPTH} deep"),
            ));
        }
        self.depth += 1;
        let node = match schema {
            Value::Bool(true) => Node::default(),
            Value::Bool(false) => Node {
                types: Types::NONE,
                ..Node::default()
            },
            Value::Object(keywords) => self.keywords(keywords, place, level)?,
            _ => {
                return Err(SchemaError::new(
                    place,
                    "a schema must be an object or a boolean",
                ));
            }
        };
        self.depth -= 1;
        Ok(node)
    }

    fn spend(&mut self, bytes: usize, place: &str) -> Result<(), SchemaError> {
        self.spent += bytes;
        if self.spent > MAX_BYTES {
            return Err(SchemaError::new(
                place,
                format!("the schema exceeds {MAX_NODES} nodes with each `$ref` inlined"),
            ));
        }
        Ok(())
    }

    fn keywords(
        &mut self,
        keywords: &'v Map<String, Value>,
        place: &str,
        level: Level,
    ) -> Result<Node, SchemaError> {
        let is_annotation =
            |key: &str| IGNORED.contains(&key) || KEPT.contains(&key) || key.starts_with("x-");
        let only_a_reference = keywords
            .keys()
            .all(|key| key == "$ref" || is_annotation(key));
        self.spend(keywords.len() * 32, place)?;
        let mut node = Node::default();
        if let Some(reference) = keywords.get("$ref") {
            let target = self.reference(
                reference,
                place,
                if only_a_reference {
                    level
                } else {
                    Level::Nested
                },
            )?;
            if only_a_reference {
                node = target
            } else {
                node.all_of.push(target)
            }
        }
        let mut width = None;
        for (keyword, value) in keywords {
            if keyword == "format"
                && let Some(named) = value.as_str().and_then(Width::named)
            {
                width = Some(named);
            } else if let Some(constraint) = Constraint::parse(keyword, value, &mut self.spent) {
                node.constraints
                    .push(constraint.map_err(|why| SchemaError::new(place, why))?);
                self.spend(bytes(value), place)?;
            } else if KEPT.contains(&keyword.as_str()) {
                self.spend(bytes(value), place)?;
                annotate(&mut node, keyword, value).map_err(|why| SchemaError::new(place, why))?;
            } else if !(keyword == "$ref"
                || is_annotation(keyword)
                || (keyword == "$id" && self.depth == 1))
            {
                self.structure(&mut node, keyword, value, place, level)?;
            }
        }
        node.sensitive |= keywords.get(SENSITIVE).is_some();
        if !only_a_reference {
            finish(&mut node, width);
        }
        Ok(node)
    }

    fn reference(
        &mut self,
        reference: &'v Value,
        place: &str,
        level: Level,
    ) -> Result<Node, SchemaError> {
        let reference = reference
            .as_str()
            .ok_or_else(|| SchemaError::new(place, "`$ref` must be a string"))?;
        self.spend(4 * reference.len(), place)?;
        let target = self
            .references
            .target(reference)
            .map_err(|why| SchemaError::new(place, why))?;
        if !self.references.is_recursive(reference, &mut self.spent) {
            return self.node(target, place, level);
        }
        if level != Level::Nested {
            return self.node(
                target,
                place,
                if level == Level::Root {
                    level
                } else {
                    Level::Nested
                },
            );
        }
        let index = *self.indexes.entry(reference).or_insert_with(|| {
            self.wanted.push(reference);
            self.wanted.len() - 1
        });
        Ok(Node {
            reference: Some(index),
            ..Node::default()
        })
    }

    fn structure(
        &mut self,
        node: &mut Node,
        keyword: &str,
        value: &'v Value,
        place: &str,
        level: Level,
    ) -> Result<(), SchemaError> {
        let malformed =
            |expected: &str| SchemaError::new(place, format!("`{keyword}` must be {expected}"));
        let object = || value.as_object().ok_or_else(|| malformed("an object"));
        let array = || {
            value
                .as_array()
                .filter(|all| !all.is_empty())
                .ok_or_else(|| malformed("an array of schemas"))
        };
        let (item, any_key) = (format!("{place}[]"), path::join(place, "*"));
        match keyword {
            "type" => {
                self.spend(value.as_array().map_or(0, |names| 16 * names.len()), place)?;
                node.types = types(value)
                    .ok_or_else(|| malformed("the name of a JSON type, or a list of them"))?
            }
            "items" if value.is_array() => {
                return Err(malformed(
                    "one schema; a tuple is written with `prefixItems`",
                ));
            }
            "items" => node.items = Some(self.child(value, &item)?),
            "prefixItems" => node.prefix_items = self.children(array()?, &item)?,
            "uniqueItems" => {
                node.unique_items = value.as_bool().ok_or_else(|| malformed("a boolean"))?
            }
            "properties" => {
                let level = if level == Level::Root {
                    Level::Parameter
                } else {
                    Level::Nested
                };
                for (name, schema) in object()? {
                    self.spend(2 * name.len(), place)?;
                    let schema = self.node(schema, &path::join(place, name), level)?;
                    node.properties.push(Property {
                        name: name.clone(),
                        required: false,
                        node: schema,
                    });
                }
            }
            "required" => {
                self.spend(bytes(value), place)?;
                node.required = serde::Deserialize::deserialize(value)
                    .map_err(|_| malformed("an array of names"))?;
            }
            "patternProperties" => {
                for (source, schema) in object()? {
                    let pattern = Pattern::new_counting(source, &mut self.spent)
                        .map_err(|why| SchemaError::new(place, format!("`{keyword}`: {why}")))?;
                    if node
                        .pattern_properties
                        .iter()
                        .any(|(other, _)| other.as_str() == pattern.as_str())
                    {
                        return Err(malformed("free of two spellings of one pattern"));
                    }
                    node.pattern_properties
                        .push((pattern, *self.child(schema, &any_key)?));
                }
            }
            "additionalProperties" => node.additional = Some(self.child(value, &any_key)?),
            "propertyNames" => node.property_names = Some(self.child(value, &any_key)?),
            "anyOf" => node.any_of = self.children(array()?, place)?,
            "oneOf" => node.one_of = self.children(array()?, place)?,
            "allOf" => node.all_of.extend(self.children(array()?, place)?),
            "not" => node.not = Some(self.child(value, place)?),
            _ => {
                return Err(SchemaError::new(
                    place,
                    format!("the keyword `{}` is not enforced", shorten(keyword, 40)),
                ));
            }
        }
        Ok(())
    }

    fn child(&mut self, schema: &'v Value, place: &str) -> Result<Box<Node>, SchemaError> {
        self.node(schema, place, Level::Nested).map(Box::new)
    }

    fn children(&mut self, schemas: &'v [Value], place: &str) -> Result<Vec<Node>, SchemaError> {
        schemas
            .iter()
            .map(|schema| self.node(schema, place, Level::Nested))
            .collect()
    }
}

/// Roughly what a copy of `value` takes in memory.
fn bytes(value: &Value) -> usize {
    size_of::<Value>()
        + match value {
            Value::String(text) => text.len(),
            Value::Array(items) => items.iter().map(bytes).sum(),
            Value::Object(map) => map
                .iter()
                .map(|(key, value)| key.len() + bytes(value))
                .sum(),
            _ => 0,
        }
}

fn types(value: &Value) -> Option<Types> {
    let names = value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice);
    names.iter().try_fold(Types::NONE, |all, name| {
        Some(all | Types::named(name.as_str()?)?)
    })
}

fn annotate(node: &mut Node, keyword: &str, value: &Value) -> Result<(), String> {
    match keyword {
        "description" => {
            node.description = value
                .as_str()
                .filter(|text| !text.is_empty())
                .map(str::to_owned)
        }
        "default" => node.default = Some(value.clone()).filter(|value| !value.is_null()),
        "examples" => node.examples = value.as_array().cloned().unwrap_or_default(),
        "deprecated" => node.deprecated = value == true,
        _ => {
            let dialect = value
                .as_str()
                .and_then(|uri| uri.split_once("://json-schema.org/"));
            if !dialect.is_some_and(|(_, path)| DIALECTS.contains(&path.trim_end_matches('#'))) {
                return Err(
                    "`$schema` names a dialect that is not enforced; use draft 2020-12".to_owned(),
                );
            }
        }
    }
    Ok(())
}

/// Fills in what follows from the keywords together.
fn finish(node: &mut Node, width: Option<&'static Width>) {
    // `const` beside `enum` is one list.
    if let Some(first) = node.choices() {
        let choices: Vec<Value> = first
            .iter()
            .filter(|&choice| node.lists(Subject::of(&choice.into())))
            .cloned()
            .collect();
        node.constraints
            .retain(|other| !matches!(other, Constraint::Choices(_)));
        node.constraints
            .insert(0, Constraint::Choices(choices.into()));
    }

    node.published = node.constraints.len();
    if let Some(width) = width {
        node.width = Some(width.name);
        for constraint in &mut node.constraints {
            match constraint {
                Constraint::Minimum(min) | Constraint::Above(min) if *min < width.min => {
                    *constraint = Constraint::Minimum(width.min)
                }
                Constraint::Maximum(max) | Constraint::Below(max) if *max > width.max => {
                    *constraint = Constraint::Maximum(width.max)
                }
                _ => {}
            }
        }
        node.constraints.extend(
            node.bound(false)
                .is_none()
                .then_some(Constraint::Minimum(width.min)),
        );
        node.constraints.extend(
            node.bound(true)
                .is_none()
                .then_some(Constraint::Maximum(width.max)),
        );
    }

    node.index = node
        .properties
        .iter()
        .enumerate()
        .map(|(index, property)| (property.name.clone(), index))
        .collect();
    for name in &node.required {
        if let Some(&index) = node.index.get(name) {
            node.properties[index].required = true;
            node.required_bits |= 1_u64.checked_shl(index as u32).unwrap_or(0);
        }
    }

    let keys_are_known = node.is_closed()
        && node.properties.len() <= 64
        && node.pattern_properties.is_empty()
        && node.property_names.is_none()
        && node
            .required
            .iter()
            .all(|name| node.index.contains_key(name));
    node.streams = node.in_place().next().is_none()
        && !node.unique_items
        && (keys_are_known || !node.types.has(Types::OBJECT));
}
