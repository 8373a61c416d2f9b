//! Takes unions apart into the forms that a value can have, and tells which exclude each other.

use std::cell::Cell;

use crate::schema::Schema;
use crate::schema::constraint::{Subject, show};
use crate::schema::node::{Node, Types};
use crate::text::list;

/// A union that is nested deeper than this is not taken apart, and counts as one node.
const MAX_UNION_LEVELS: usize = 4;
/// Each pair of branches is compared, so a larger `oneOf` is assumed to overlap.
const MAX_EXCLUSIVE_BRANCHES: usize = 256;

/// A node, narrowed to one of its types.
#[derive(Clone, Copy)]
pub(super) struct Form<'s> {
    pub node: &'s Node,
    pub types: Types,
}

impl Form<'_> {
    /// How a message names the form. An object goes by its required keys and its tags.
    pub(super) fn label(self) -> String {
        let mut keys = Vec::new();
        for property in &self.node.properties {
            if !property.required {
                continue;
            }
            match property.node.choices() {
                Some([tag]) => keys.push(format!("{}: {}", property.name, show(tag))),
                _ => keys.push(property.name.clone()),
            }
        }
        let keys = list(keys);
        if self.types == Types::OBJECT && !keys.is_empty() {
            format!("an object with {keys}")
        } else {
            format!("the type {}", self.type_name())
        }
    }

    pub(super) fn type_name(self) -> &'static str {
        match self.types.each().next() {
            Some((_, name)) => name,
            None => "nothing",
        }
    }
}

/// The ways to satisfy a node.
pub(super) struct Forms<'s> {
    pub all: Vec<Form<'s>>,
    /// Whether the node has a `oneOf` in which one value may fit two branches.
    pub may_overlap: bool,
}

/// The steps that a comparison has left. Unions can otherwise take exponential time.
pub(super) struct Steps(pub Cell<usize>);

impl Steps {
    /// Whether any are left afterwards.
    pub(super) fn spend(&self, steps: usize) -> bool {
        self.0.update(|left| left.saturating_sub(steps));
        self.0.get() > 0
    }

    pub(super) fn forms<'s>(&self, schema: &'s Schema, node: &'s Node) -> Forms<'s> {
        let mut forms = Forms {
            all: Vec::new(),
            may_overlap: false,
        };
        self.add_forms(schema, node, MAX_UNION_LEVELS, &mut forms);
        forms
    }

    fn add_forms<'s>(
        &self,
        schema: &'s Schema,
        node: &'s Node,
        levels_left: usize,
        forms: &mut Forms<'s>,
    ) {
        let node = schema.resolve(node);
        if !self.spend(1 + breadth(node)) {
            return;
        }
        if !is_only_a_union(node) || levels_left == 0 {
            for (types, _) in node.types.each() {
                if choices_allow(node, types) {
                    forms.all.push(Form { node, types });
                }
            }
            return;
        }
        if !self.are_exclusive(&node.one_of) {
            forms.may_overlap = true;
        }
        for branch in union_of(node) {
            self.add_forms(schema, branch, levels_left - 1, forms);
        }
    }

    /// Whether it can be shown that no value satisfies two of the branches.
    fn are_exclusive(&self, branches: &[Node]) -> bool {
        if branches.len() > MAX_EXCLUSIVE_BRANCHES {
            return false;
        }
        for (index, branch) in branches.iter().enumerate() {
            for earlier in &branches[..index] {
                if !self.are_disjoint(branch, earlier) {
                    return false;
                }
            }
        }
        true
    }

    /// Whether it can be shown that no value satisfies both.
    pub(super) fn are_disjoint(&self, a: &Node, b: &Node) -> bool {
        if !self.spend(1 + breadth(a) + breadth(b)) {
            return false;
        }
        if !a.types.overlaps(b.types) || share_no_choice(a, b) {
            return true;
        }
        // Keys tell two nodes apart only if every value that they could share is an object.
        let share_only_objects = a.types == Types::OBJECT || b.types == Types::OBJECT;
        share_only_objects
            && (self.requires_a_refused_key(a, b) || self.requires_a_refused_key(b, a))
    }

    /// Whether `node` requires a key that `other` refuses, or takes only with other values.
    fn requires_a_refused_key(&self, node: &Node, other: &Node) -> bool {
        let mut required = node.properties.iter().filter(|property| property.required);
        required.any(|property| match other.property(&property.name) {
            Some(counterpart) => self.are_disjoint(&property.node, &counterpart.node),
            None => other.is_closed() && other.pattern_properties.is_empty(),
        })
    }
}

/// The steps that one look at `node` counts for, beyond the first.
pub(super) fn breadth(node: &Node) -> usize {
    let choices = node.choices().unwrap_or_default();
    (choices.len() + node.properties.len() + node.required.len()) / 4
}

/// The branches of the node's `oneOf`, or else of its `anyOf`.
pub(super) fn union_of(node: &Node) -> &[Node] {
    if node.one_of.is_empty() {
        &node.any_of
    } else {
        &node.one_of
    }
}

/// Whether the node's `enum`, if it has one, lists a value of this type.
fn choices_allow(node: &Node, types: Types) -> bool {
    match node.choices() {
        Some(choices) => choices
            .iter()
            .any(|choice| types.has(Types::of(&choice.into()))),
        None => true,
    }
}

/// Whether both nodes have an `enum`, and no value is in both.
fn share_no_choice(a: &Node, b: &Node) -> bool {
    let Some(choices) = a.choices() else {
        return false;
    };
    b.choices().is_some()
        && !choices
            .iter()
            .any(|choice| b.lists(Subject::of(&choice.into())))
}

/// Whether the node is one `anyOf` or one `oneOf` and nothing else, so that its branches can stand
/// for it.
fn is_only_a_union(node: &Node) -> bool {
    node.types == Types::ANY
        && node.constraints.is_empty()
        && node.all_of.is_empty()
        && node.not.is_none()
        && node.any_of.is_empty() != node.one_of.is_empty()
        && !has_structure(node)
}

fn has_structure(node: &Node) -> bool {
    let for_objects = !node.properties.is_empty()
        || !node.required.is_empty()
        || !node.pattern_properties.is_empty()
        || node.additional.is_some()
        || node.property_names.is_some();
    let for_arrays = node.items.is_some() || !node.prefix_items.is_empty() || node.unique_items;
    for_objects || for_arrays
}
