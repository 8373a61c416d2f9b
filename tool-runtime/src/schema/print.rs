//! Prints the tree in the form that clients accept: no bare `true`, no list of types, nothing beside `$ref`.

use serde_json::{Map, Value, json};

use super::Schema;
use super::constraint::Subject;
use super::node::{Node, Types};

pub(super) fn print(schema: &Schema, widths: bool) -> Value {
    let printer = Printer { schema, widths };
    let mut root = printer.node(schema.root());
    if !schema.0.definitions.is_empty() {
        root["$defs"] = schema
            .0
            .definitions
            .iter()
            .map(|(name, node)| (name.clone(), printer.node(node)))
            .collect();
    }
    root
}

struct Printer<'s> {
    schema: &'s Schema,
    widths: bool,
}

impl Printer<'_> {
    fn node(&self, node: &Node) -> Value {
        let mut out = Map::new();
        let types: Vec<(Types, &str)> = node.types.each().collect();
        if let [(_, name)] = types[..] {
            out.insert("type".into(), name.into());
        }
        annotations(node, &mut out);

        let mut all_of = self.each(&node.all_of);
        if let Some(index) = node.reference {
            let reference =
                json!({"$ref": format!("#/$defs/{}", self.schema.0.definitions[index].0)});
            if out.is_empty() {
                return reference;
            }
            out.insert("anyOf".into(), json!([reference]));
        } else if node.types == Types::NONE {
            out.insert("not".into(), json!({}));
            return out.into();
        } else if types.len() == 1 || node.types == Types::ANY {
            self.keywords(node, node.types, &mut out);
        } else {
            let branches: Vec<Value> = types
                .iter()
                .filter_map(|&(one, name)| self.branch(node, one, name))
                .collect();
            match (branches.is_empty(), node.any_of.is_empty()) {
                (true, _) => all_of.push(json!({"not": {}})),
                (false, true) => _ = out.insert("anyOf".into(), branches.into()),
                (false, false) => all_of.push(json!({"anyOf": branches})),
            }
        }

        for (keyword, all) in [
            ("anyOf", self.each(&node.any_of)),
            ("oneOf", self.each(&node.one_of)),
            ("allOf", all_of),
        ] {
            if !all.is_empty() {
                out.insert(keyword.into(), all.into());
            }
        }
        out.extend(
            node.not
                .as_deref()
                .map(|not| ("not".into(), self.node(not))),
        );
        out.into()
    }

    fn each(&self, nodes: &[Node]) -> Vec<Value> {
        nodes.iter().map(|node| self.node(node)).collect()
    }

    /// One of the types of a node that allows several, unless its choices rule that type out.
    fn branch(&self, node: &Node, one: Types, name: &str) -> Option<Value> {
        let mut out = Map::from_iter([("type".into(), name.into())]);
        self.keywords(node, one, &mut out);
        if let Some(Value::Array(choices)) = out.get_mut("enum") {
            choices.retain(|choice| one.has(Subject::of(&choice.into()).types()));
            if choices.is_empty() {
                return None;
            }
        }
        Some(if one == Types::NULL {
            json!({"type": "null"})
        } else {
            out.into()
        })
    }

    fn keywords(&self, node: &Node, types: Types, out: &mut Map<String, Value>) {
        let mut put = |keyword: &str, value: Value| _ = out.insert(keyword.into(), value);
        let published = node.constraints[..node.published]
            .iter()
            .filter(|constraint| constraint.applies_to().overlaps(types));
        published.for_each(|constraint| put(constraint.name(), constraint.value()));
        if let Some(width) = node
            .width
            .filter(|_| self.widths && types.overlaps(Types::NUMBER))
        {
            put("format", width.into());
        }

        if types.has(Types::ARRAY) {
            if !node.prefix_items.is_empty() {
                put("prefixItems", self.each(&node.prefix_items).into());
            }
            if let Some(items) = &node.items {
                put("items", self.node(items));
            }
            if node.unique_items {
                put("uniqueItems", true.into());
            }
        }

        if types.has(Types::OBJECT) {
            let is_map = node.additional.is_some() && !node.is_closed()
                || !node.pattern_properties.is_empty();
            if !node.properties.is_empty()
                || std::ptr::eq(node, self.schema.root()) && types == Types::OBJECT
                || types == Types::OBJECT && !is_map
            {
                put(
                    "properties",
                    node.properties
                        .iter()
                        .map(|property| (property.name.clone(), self.node(&property.node)))
                        .collect(),
                );
            }
            if !node.required.is_empty() {
                put("required", node.required.clone().into());
            }
            if !node.pattern_properties.is_empty() {
                put(
                    "patternProperties",
                    node.pattern_properties
                        .iter()
                        .map(|(pattern, node)| (pattern.as_str(), self.node(node)))
                        .collect(),
                );
            }
            if let Some(names) = &node.property_names {
                put("propertyNames", self.node(names));
            }
            if let Some(additional) = &node.additional {
                put(
                    "additionalProperties",
                    if node.is_closed() {
                        false.into()
                    } else {
                        self.node(additional)
                    },
                );
            }
        }
    }
}

fn annotations(node: &Node, out: &mut Map<String, Value>) {
    out.extend(
        node.description
            .clone()
            .map(|text| ("description".into(), text.into())),
    );
    out.extend(node.default.clone().map(|value| ("default".into(), value)));
    out.extend(
        (!node.examples.is_empty()).then(|| ("examples".into(), node.examples.clone().into())),
    );
    out.extend(node.deprecated.then(|| ("deprecated".into(), true.into())));
}
