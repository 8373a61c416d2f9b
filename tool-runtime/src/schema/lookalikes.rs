//! Repairs or refuses an undeclared key, such as `Cents`, that looks like a declared one.
//!
//! An open object allows such a key, and no constraint or guard reads it. But a body may hand the
//! arguments to a decoder that takes it for `cents`. This is about arguments only, and is no part
//! of what a schema means.

use std::collections::{HashMap, HashSet};

use super::check::{Walk, cost};
use super::key_index::fold;
use super::node::Node;
use super::path::ValuePath;
use super::repairs::Repairs;
use super::types::Types;
use super::union::{self, Narrowed};
use crate::json::{Json, KeyAndValue};
use crate::messages::{Fault, Mended};

/// One undeclared key of an object.
struct Lookalike<'s> {
    /// Its place among the object's entries.
    position: usize,
    declared: &'s str,
    /// Whether no other key of the object has the same letters.
    stands_alone: bool,
    /// Whether it also looks like a second declared key.
    is_ambiguous: bool,
}

impl<'s> Walk<'s> {
    /// Gives the declared spelling to each lookalike that can mean only one thing.
    pub(crate) fn repair_lookalikes(&mut self, arguments: &mut Json<'_>, repairs: &mut Repairs) {
        let root = vec![self.schema.root()];
        self.visit_objects(
            root,
            arguments,
            &ValuePath::ROOT,
            &mut |walk, nodes, entries, path| {
                for found in walk.lookalikes(nodes, entries) {
                    if found.stands_alone
                        && !found.is_ambiguous
                        && !is_a_map_key(nodes, &entries[found.position].0)
                    {
                        entries[found.position].0 = found.declared.to_owned().into();
                        repairs.add(&path.property(found.declared, false), Mended::KeySpelling);
                    }
                }
            },
        );
    }

    /// Reports each lookalike as a problem. It changes nothing.
    pub(crate) fn refuse_lookalikes(&mut self, arguments: &mut Json<'_>) {
        let root = vec![self.schema.root()];
        self.visit_objects(
            root,
            arguments,
            &ValuePath::ROOT,
            &mut |walk, nodes, entries, path| {
                for found in walk.lookalikes(nodes, entries) {
                    let fault = if found.stands_alone {
                        Fault::MisspeltKey {
                            nearest: found.declared,
                        }
                    } else {
                        Fault::RespeltKey {
                            key: found.declared,
                        }
                    };
                    walk.report("unknown_key", &path.key(&entries[found.position].0), || {
                        fault
                    });
                }
            },
        );
    }

    /// Calls `visitor` for each object in `value`, with all the nodes that may speak of the object.
    fn visit_objects<'v>(
        &mut self,
        declared: Vec<&'s Node>,
        value: &mut Json<'v>,
        path: &ValuePath<'_>,
        visitor: &mut impl FnMut(&mut Self, &[&'s Node], &mut [KeyAndValue<'v>], &ValuePath<'_>),
    ) {
        let nodes = self.with_those_in_place(declared, value);
        if nodes.is_empty() {
            return;
        }
        self.descend(0, |walk| match value {
            Json::Array(items) => {
                for (index, item) in items.iter_mut().enumerate() {
                    if item.is_container() && walk.spend(nodes.len()) {
                        walk.visit_objects(
                            for_item(&nodes, index),
                            item,
                            &path.index(index),
                            visitor,
                        );
                    }
                }
            }
            Json::Object(entries) => {
                visitor(walk, &nodes, entries, path);
                for (key, member) in entries {
                    if member.is_container() && walk.spend(nodes.len()) {
                        let path = path_of(&nodes, key, path);
                        walk.visit_objects(for_key(&nodes, key), member, &path, visitor);
                    }
                }
            }
            _ => {}
        });
    }

    /// `left`, and the nodes that they apply to the same value. A branch counts even if the value
    /// fails it, unless a type or a tag shows that another branch is meant.
    fn with_those_in_place(&mut self, mut left: Vec<&'s Node>, value: &Json<'_>) -> Vec<&'s Node> {
        let mut nodes = Vec::new();
        // Many references may lead to one definition.
        let mut seen = HashSet::new();
        while let Some(node) = left.pop() {
            if let Some(index) = node.reference {
                left.push(self.schema.definition(index));
                continue;
            }
            if !seen.insert(std::ptr::from_ref(node)) {
                continue;
            }
            if !self.spend(cost(node, value)) {
                return Vec::new();
            }
            nodes.push(node);
            left.extend(node.all_of.iter().chain(node.not.as_deref()));
            for keyword in node.delegated_keywords() {
                if keyword.is_in_place() {
                    left.extend(keyword.schemas());
                }
            }
            for branches in [&node.any_of, &node.one_of] {
                if let Narrowed::Branches(meant) = union::narrow(self.schema, branches, value) {
                    left.extend(meant);
                }
            }
        }
        nodes
    }

    fn lookalikes(
        &mut self,
        nodes: &[&'s Node],
        entries: &[KeyAndValue<'_>],
    ) -> Vec<Lookalike<'s>> {
        let mut found = Vec::new();
        // A closed object refuses or repairs an unknown key by itself.
        if let [only] = nodes
            && only.is_closed()
            && only.pattern_properties.is_empty()
        {
            return found;
        }
        for (position, (key, _)) in entries.iter().enumerate() {
            if nodes.iter().any(|node| node.position(key).is_some()) {
                continue;
            }
            let folded = fold(key);
            let alike: Vec<&str> = nodes
                .iter()
                .flat_map(|node| node.keys_that_fold_to(&folded))
                .collect();
            if !self.spend(alike.len()) {
                return Vec::new();
            }
            if let Some(&declared) = alike.first()
                && !alike.contains(&key.as_ref())
            {
                found.push(Lookalike {
                    position,
                    declared,
                    stands_alone: true,
                    is_ambiguous: alike.iter().any(|other| *other != declared),
                });
            }
        }
        if !found.is_empty() {
            note_rivals(&mut found, entries);
        }
        found
    }
}

/// Whether the schema has a type for the value of the undeclared `key`, which may then be data.
fn is_a_map_key(nodes: &[&Node], key: &str) -> bool {
    let mut values = nodes.iter().flat_map(|node| node.for_key(key));
    values.any(|value| value.types != Types::ANY && value.types != Types::NONE)
}

fn note_rivals(lookalikes: &mut [Lookalike<'_>], entries: &[KeyAndValue<'_>]) {
    let mut spellings: HashMap<String, usize> = HashMap::new();
    for (key, _) in entries {
        *spellings.entry(fold(key)).or_default() += 1;
    }
    for lookalike in lookalikes {
        lookalike.stands_alone = spellings.get(&fold(lookalike.declared)) == Some(&1);
    }
}

fn for_item<'s>(nodes: &[&'s Node], index: usize) -> Vec<&'s Node> {
    let mut children = Vec::new();
    for node in nodes {
        children.extend(node.for_item(index));
        children.extend(delegated(node, &["contains", "unevaluatedItems"]));
    }
    children
}

fn for_key<'s>(nodes: &[&'s Node], key: &str) -> Vec<&'s Node> {
    const ON_MEMBERS: &[&str] = &[
        "patternProperties",
        "additionalProperties",
        "unevaluatedProperties",
    ];
    let mut children = Vec::new();
    for node in nodes {
        children.extend(node.for_key(key));
        children.extend(delegated(node, ON_MEMBERS));
    }
    children
}

/// The schemas under these delegated `keywords`. Which values each applies to is not known here.
fn delegated<'s>(node: &'s Node, keywords: &[&str]) -> impl Iterator<Item = &'s Node> {
    let all = node.delegated_keywords().iter();
    all.filter(|keyword| keywords.contains(&keyword.name))
        .flat_map(|keyword| keyword.schemas())
}

fn path_of<'p>(nodes: &[&Node], key: &'p str, parent: &'p ValuePath<'p>) -> ValuePath<'p> {
    let mut declared = nodes
        .iter()
        .filter_map(|node| node.property(key))
        .peekable();
    if declared.peek().is_none() {
        return parent.key(key);
    }
    parent.property(key, declared.any(|property| property.node.sensitive))
}
