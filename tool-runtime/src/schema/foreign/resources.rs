//! Finds what a reference points at, by `$id`, anchor or pointer, within one document.

use std::collections::HashMap;

use serde_json::Value;
use tool_syntax::format::percent_decode;

use super::dialect::{Dialect, KeywordValue};
use super::uri;
use crate::schema::error::SchemaError;
use crate::schema::limits::{MAX_DEPTH, spend};
use crate::util::budget::Budget;

/// The dynamic anchor that `$recursiveAnchor` stands for, and that `"$recursiveRef": "#"` names.
const RECURSIVE_ANCHOR: &str = "";

/// The document, or a part of it that has an `$id`.
struct Resource<'v> {
    uri: String,
    root: &'v Value,
    dialect: Dialect,
    anchors: HashMap<&'v str, &'v Value>,
    dynamic_anchors: HashMap<&'v str, &'v Value>,
}

/// A schema, and the index of the resource that it is in.
#[derive(Clone, Copy)]
pub(super) struct Target<'v> {
    pub schema: &'v Value,
    pub resource: usize,
}

#[derive(Default)]
pub(super) struct Resources<'v> {
    all: Vec<Resource<'v>>,
    by_uri: HashMap<String, usize>,
    by_root: HashMap<*const Value, usize>,
}

impl<'v> Resources<'v> {
    /// The document itself is the first.
    pub(super) fn of(document: &'v Value, budget: &Budget) -> Result<Self, SchemaError> {
        let mut resources = Self::default();
        resources.add(document, "/".to_owned(), Dialect::Unstated)?;
        resources.index(document, 0, 0, budget)?;
        Ok(resources)
    }

    fn add(&mut self, root: &'v Value, uri: String, outer: Dialect) -> Result<usize, SchemaError> {
        let dialect = match root["$schema"].as_str() {
            Some(name) => Dialect::named(name)?,
            None => outer,
        };
        let index = self.all.len();
        // Generators repeat an `$id` wherever they repeat its schema.
        self.by_uri.entry(uri.clone()).or_insert(index);
        self.by_root.insert(root, index);
        self.all.push(Resource {
            uri,
            root,
            dialect,
            anchors: HashMap::new(),
            dynamic_anchors: HashMap::new(),
        });
        Ok(index)
    }

    fn index(
        &mut self,
        schema: &'v Value,
        outer: usize,
        depth: usize,
        budget: &Budget,
    ) -> Result<(), SchemaError> {
        let Some(keywords) = schema.as_object() else {
            return Ok(());
        };
        if depth > MAX_DEPTH {
            return Ok(());
        }
        let resource = self.note_names(schema, outer, budget)?;
        let dialect = self.dialect(resource);
        for (keyword, value) in keywords {
            let holds = match dialect.standard_name(keyword) {
                "$defs" | "definitions" | "defs" => Some(KeywordValue::NamedSchemas),
                keyword => dialect.holds(keyword),
            };
            let inside: Vec<&Value> = match (holds, value) {
                (Some(KeywordValue::NamedSchemas), Value::Object(named)) => {
                    named.values().collect()
                }
                (Some(KeywordValue::Schemas), Value::Array(schemas)) => schemas.iter().collect(),
                (Some(KeywordValue::Schemas), one) => vec![one],
                _ => Vec::new(),
            };
            for schema in inside {
                self.index(schema, resource, depth + 1, budget)?;
            }
        }
        Ok(())
    }

    /// Notes the `$id` and the anchors of `schema`, and gives the resource that it is in.
    fn note_names(
        &mut self,
        schema: &'v Value,
        outer: usize,
        budget: &Budget,
    ) -> Result<usize, SchemaError> {
        let dialect = self.dialect(outer);
        let id = match dialect {
            _ if dialect.ignores_keywords_beside_a_reference() && schema["$ref"].is_string() => {
                None
            }
            Dialect::Draft4 => schema["id"].as_str(),
            Dialect::Unstated => schema["$id"].as_str().or(schema["id"].as_str()),
            _ => schema["$id"].as_str(),
        };
        let (address, fragment) = split(id.unwrap_or_default());
        let mut index = outer;
        if !address.is_empty() {
            let uri = uri::resolve(&self.all[outer].uri, address);
            spend(budget, 512 + 2 * uri.len(), "")?;
            index = self.add(schema, uri, dialect)?;
        }
        let resource = &mut self.all[index];
        let dynamic = schema["$dynamicAnchor"].as_str();
        let names = [Some(fragment), schema["$anchor"].as_str(), dynamic];
        for name in names.into_iter().flatten() {
            resource.anchors.entry(name).or_insert(schema);
        }
        if let Some(name) = dynamic {
            resource.dynamic_anchors.entry(name).or_insert(schema);
        }
        if schema["$recursiveAnchor"] == true && std::ptr::eq(schema, resource.root) {
            resource.dynamic_anchors.insert(RECURSIVE_ANCHOR, schema);
        }
        Ok(index)
    }

    pub(super) fn dialect(&self, resource: usize) -> Dialect {
        self.all[resource].dialect
    }

    pub(super) fn uri_len(&self, resource: usize) -> usize {
        self.all[resource].uri.len()
    }

    pub(super) fn has_dynamic_anchors(&self, resource: usize) -> bool {
        !self.all[resource].dynamic_anchors.is_empty()
    }

    /// `schema`, which is a part of a schema in the resource `outer`.
    pub(super) fn locate(&self, schema: &'v Value, outer: usize) -> Target<'v> {
        let own = self.by_root.get(&std::ptr::from_ref(schema));
        Target {
            schema,
            resource: own.copied().unwrap_or(outer),
        }
    }

    pub(super) fn find(&self, reference: &str, from: usize) -> Option<Target<'v>> {
        let found = self.find_from(reference, from);
        // Where no dialect is stated, an `id` is often only a label, and pointers start at the root.
        if found.is_none() && self.dialect(from) == Dialect::Unstated {
            return self.find_from(reference, 0);
        }
        found
    }

    fn find_from(&self, reference: &str, from: usize) -> Option<Target<'v>> {
        let (address, fragment) = split(reference);
        let index = match address {
            "" => from,
            _ => *self
                .by_uri
                .get(&uri::resolve(&self.all[from].uri, address))?,
        };
        let resource = &self.all[index];
        // Generators leave brackets and spaces in a name as they are.
        let fragment = percent_decode(fragment).unwrap_or_else(|| fragment.to_owned());
        if !fragment.is_empty() && !fragment.starts_with('/') {
            return Some(self.locate(resource.anchors.get(&*fragment)?, index));
        }
        let mut target = self.locate(resource.root, index);
        for step in fragment.split('/').skip(1) {
            let next = target.schema.pointer(&format!("/{step}"))?;
            target = self.locate(next, target.resource);
        }
        Some(target)
    }

    /// Where a dynamic reference leads. `scope` has the resources on the way to it, outermost first.
    pub(super) fn find_dynamic(
        &self,
        reference: &str,
        from: usize,
        scope: &[usize],
    ) -> Option<Target<'v>> {
        let target = self.find(reference, from)?;
        let (_, name) = split(reference);
        if !self.all[target.resource].dynamic_anchors.contains_key(name) {
            return Some(target);
        }
        for &resource in scope {
            if let Some(schema) = self.all[resource].dynamic_anchors.get(name) {
                return Some(Target { schema, resource });
            }
        }
        Some(target)
    }
}

/// The address and the fragment.
fn split(uri: &str) -> (&str, &str) {
    uri.split_once('#').unwrap_or((uri, ""))
}
