//! Copies a schema, and each schema that it refers to, in the words of draft 2020-12.

use std::collections::{HashMap, HashSet};

use serde_json::{Map, Value, json};

use super::dialect::{KeywordValue, is_kept_annotation};
use super::resources::{Resources, Target};
use super::respell::{add, respell};
use crate::schema::error::SchemaError;
use crate::schema::limits::{MAX_DEPTH, bytes, spend, too_deep};
use crate::schema::misspelling::Misspelling;
use crate::schema::path;
use crate::util::budget::Budget;
use crate::util::text::shorten;

type Keywords = Map<String, Value>;

const DEFINITIONS: &str = "#/$defs/";
const MAX_MISSPELLINGS: usize = 20;

pub(in crate::schema) struct Translation {
    pub schema: Value,
    pub misspellings: Vec<Misspelling>,
}

/// A malformed keyword is copied as it is, for the parser to name. `budget` is in bytes.
pub(in crate::schema) fn translate(
    document: &Value,
    budget: &Budget,
) -> Result<Translation, SchemaError> {
    let mut translator = Translator {
        resources: Resources::of(document, budget)?,
        wanted: Vec::new(),
        indexes: HashMap::new(),
        names: HashSet::new(),
        scope: Vec::new(),
        depth: 0,
        misspellings: Vec::new(),
        budget,
    };
    let mut root = translator.schema(document, 0, "")?;
    let mut definitions = Keywords::new();
    // Translating one definition may add others to `wanted`.
    while let Some(wanted) = translator.wanted.get(definitions.len()).cloned() {
        translator.scope = wanted.scope;
        let Target { schema, resource } = wanted.target;
        let translated = translator.schema(schema, resource, &wanted.place)?;
        definitions.insert(wanted.name, translated);
    }
    if let Value::Object(keywords) = &mut root
        && !definitions.is_empty()
    {
        drop_repeated_type(keywords, &definitions);
        keywords.insert("$defs".into(), definitions.into());
    }
    Ok(Translation {
        schema: root,
        misspellings: translator.misspellings,
    })
}

/// MCP wants a `type` at the root even beside a `$ref`, which would keep the parser from seeing the
/// target's properties as the root's own.
fn drop_repeated_type(root: &mut Keywords, definitions: &Keywords) {
    if let Some(Value::Array(parts)) = root.get("allOf")
        && let [Value::Object(only)] = &parts[..]
        && only.len() == 1
        && !root.contains_key("$ref")
        && let Some(reference) = only.get("$ref").cloned()
    {
        root.shift_remove("allOf");
        root.insert("$ref".into(), reference);
    }
    let is_bare = root
        .keys()
        .all(|key| key == "$ref" || key == "type" || is_kept_annotation(key));
    if is_bare
        && let Some(Value::String(reference)) = root.get("$ref")
        && let Some(target) = definitions.get(reference.trim_start_matches(DEFINITIONS))
        && target.get("type") == root.get("type")
    {
        root.shift_remove("type");
    }
}

struct Translator<'v> {
    resources: Resources<'v>,
    wanted: Vec<Wanted<'v>>,
    indexes: HashMap<Identity, usize>,
    names: HashSet<String>,
    /// The resources with dynamic anchors on the way to the present schema, outermost first.
    scope: Vec<usize>,
    depth: usize,
    misspellings: Vec<Misspelling>,
    budget: &'v Budget,
}

/// The target of a reference, which becomes a definition.
#[derive(Clone)]
struct Wanted<'v> {
    name: String,
    target: Target<'v>,
    scope: Vec<usize>,
    /// Where it was first referred to.
    place: String,
}

/// A target is copied once for each scope, which makes its dynamic references plain ones.
#[derive(PartialEq, Eq, Hash)]
struct Identity {
    schema: *const Value,
    scope: Vec<usize>,
}

impl<'v> Translator<'v> {
    fn schema(
        &mut self,
        schema: &'v Value,
        outer: usize,
        place: &str,
    ) -> Result<Value, SchemaError> {
        spend(self.budget, 256 + place.len() + self.scope.len(), place)?;
        let Value::Object(source) = schema else {
            return self.copy(schema, place);
        };
        if self.depth == MAX_DEPTH {
            return Err(too_deep(place));
        }
        let resource = self.resources.locate(schema, outer).resource;
        let outer_scope = self.scope.len();
        if self.resources.has_dynamic_anchors(resource) && !self.scope.contains(&resource) {
            self.scope.push(resource);
        }
        self.depth += 1;
        let mut keywords = self.keywords(source, resource, place)?;
        self.depth -= 1;
        self.scope.truncate(outer_scope);
        respell(&mut keywords);
        Ok(keywords.into())
    }

    fn keywords(
        &mut self,
        source: &'v Keywords,
        resource: usize,
        place: &str,
    ) -> Result<Keywords, SchemaError> {
        spend(self.budget, 32 * source.len(), place)?;
        let dialect = self.resources.dialect(resource);
        let is_only_a_reference =
            dialect.ignores_keywords_beside_a_reference() && source.contains_key("$ref");
        let mut keywords = Keywords::new();
        let mut repeats = Vec::new();
        for (keyword, value) in source {
            let mut keyword = dialect.standard_name(keyword);
            let translated = if is_kept_annotation(keyword) {
                self.copy(value, place)?
            } else if is_unset(keyword, value) {
                continue;
            } else if dialect.is_reference(keyword) {
                let reference = self.reference(keyword, value, resource, place)?;
                keyword = "$ref";
                reference
            } else if !is_only_a_reference && let Some(holds) = dialect.holds(keyword) {
                if keyword == "format" {
                    self.note_a_misspelling(keyword, value, place)?;
                }
                self.operand(keyword, holds, value, resource, place)?
            } else {
                self.note_a_misspelling(keyword, value, place)?;
                continue;
            };
            if keywords.contains_key(keyword) {
                repeats.push((keyword, translated));
            } else {
                keywords.insert(keyword.into(), translated);
            }
        }
        for (keyword, value) in repeats {
            add(&mut keywords, keyword, value);
        }
        if !is_only_a_reference {
            require_marked_properties(source, &mut keywords);
        }
        Ok(keywords)
    }

    fn note_a_misspelling(
        &mut self,
        keyword: &str,
        value: &Value,
        place: &str,
    ) -> Result<(), SchemaError> {
        // It is compared with each known name.
        spend(self.budget, 128, place)?;
        if self.misspellings.len() < MAX_MISSPELLINGS
            && let Some(found) = Misspelling::find(keyword, value, place)
            && !self.misspellings.contains(&found)
        {
            self.misspellings.push(found);
        }
        Ok(())
    }

    fn operand(
        &mut self,
        keyword: &str,
        holds: KeywordValue,
        value: &'v Value,
        resource: usize,
        place: &str,
    ) -> Result<Value, SchemaError> {
        let inner = path::below(place, keyword);
        match (holds, value) {
            (KeywordValue::Schemas, Value::Array(schemas)) => schemas
                .iter()
                .map(|schema| self.schema(schema, resource, &inner))
                .collect(),
            (KeywordValue::Schemas, _) => self.schema(value, resource, &inner),
            (KeywordValue::NamedSchemas, Value::Object(named)) => {
                let mut translated = Keywords::new();
                for (name, schema) in named {
                    spend(self.budget, name.len(), place)?;
                    let place = match keyword {
                        "properties" => path::join(place, name),
                        _ => inner.clone(),
                    };
                    translated.insert(name.clone(), self.schema(schema, resource, &place)?);
                }
                Ok(translated.into())
            }
            _ if keyword == "dependencies" => {
                Err(SchemaError::wrong_value(place, keyword, "an object"))
            }
            _ => self.copy(value, place),
        }
    }

    fn copy(&self, value: &Value, place: &str) -> Result<Value, SchemaError> {
        spend(self.budget, bytes(value), place)?;
        Ok(value.clone())
    }

    fn reference(
        &mut self,
        keyword: &str,
        reference: &Value,
        resource: usize,
        place: &str,
    ) -> Result<Value, SchemaError> {
        let Some(reference) = reference.as_str() else {
            return Err(SchemaError::wrong_value(place, keyword, "a string"));
        };
        let text = reference.len() + self.resources.uri_len(resource);
        spend(self.budget, text + 16 * self.scope.len(), place)?;
        let target = match keyword {
            "$ref" => self.resources.find(reference, resource),
            _ => self
                .resources
                .find_dynamic(reference, resource, &self.scope),
        };
        let Some(target) = target else {
            let reference = shorten(reference, 80);
            let reason =
                format!("the `{keyword}` \"{reference}\" is not a pointer into this schema");
            return Err(SchemaError::unsupported(place, reason));
        };
        let identity = Identity {
            schema: target.schema,
            scope: self.scope.clone(),
        };
        let index = *self.indexes.entry(identity).or_insert(self.wanted.len());
        if index == self.wanted.len() {
            let name = self.unused_name(reference);
            self.wanted.push(Wanted {
                name,
                target,
                scope: self.scope.clone(),
                place: place.to_owned(),
            });
        }
        let name = &self.wanted[index].name;
        spend(self.budget, name.len(), place)?;
        Ok(format!("{DEFINITIONS}{name}").into())
    }

    /// The parser publishes only a name's letters and digits, so underscores can tell two apart.
    fn unused_name(&mut self, reference: &str) -> String {
        let last = reference.rsplit('/').next().unwrap_or_default();
        let mut name: String = last.chars().filter(char::is_ascii_alphanumeric).collect();
        if name.is_empty() || self.names.contains(&name) {
            let binary = format!("{:b}", self.wanted.len() + 1);
            name += &binary.replace('0', "-").replace('1', "_");
        }
        self.names.insert(name.clone());
        name
    }
}

/// Go and Python write `null` for a field that is not set, and PHP writes `[]` for an empty map.
fn is_unset(keyword: &str, value: &Value) -> bool {
    match value {
        Value::Null => keyword != "const",
        Value::Array(items) => {
            matches!(
                keyword,
                "properties" | "additionalProperties" | "patternProperties"
            ) && items.is_empty()
        }
        // It speaks to the object that has the property.
        Value::Bool(_) => keyword == "required",
        _ => false,
    }
}

/// Draft 3 wrote `"required": true` on the property itself, and schemas written by hand still do.
fn require_marked_properties(source: &Keywords, keywords: &mut Keywords) {
    let Some(Value::Object(properties)) = source.get("properties") else {
        return;
    };
    let mut marked: Vec<&str> = Vec::new();
    for (name, schema) in properties {
        if schema["required"] == true {
            marked.push(name);
        }
    }
    if !marked.is_empty()
        && let Value::Array(required) = keywords.entry("required").or_insert(json!([]))
    {
        let listed: HashSet<&str> = required.iter().filter_map(Value::as_str).collect();
        marked.retain(|name| !listed.contains(name));
        required.extend(marked.into_iter().map(Value::from));
    }
}
