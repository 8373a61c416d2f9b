//! Takes unions apart into the forms that a value can have, and tells which exclude each other.

use crate::util::budget::Budget;

use crate::json::abridged;
use crate::messages::english::list;
use crate::schema::Schema;
use crate::schema::node::Node;
use crate::schema::subject::Subject;
use crate::schema::types::Types;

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
                Some([tag]) => keys.push(format!("{}: {}", property.name, abridged(tag))),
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

pub(super) fn forms<'s>(budget: &Budget, schema: &'s Schema, node: &'s Node) -> Forms<'s> {
    let mut forms = Forms {
        all: Vec::new(),
        may_overlap: false,
    };
    add_forms(budget, schema, node, MAX_UNION_LEVELS, &mut forms);
    forms
}

fn add_forms<'s>(
    budget: &Budget,
    schema: &'s Schema,
    node: &'s Node,
    levels_left: usize,
    forms: &mut Forms<'s>,
) {
    let node = schema.resolve(node);
    if !budget.spend(1 + breadth(node)) {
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
    if !are_exclusive(budget, &node.one_of) {
        forms.may_overlap = true;
    }
    for branch in node.branches() {
        add_forms(budget, schema, branch, levels_left - 1, forms);
    }
}

/// Whether it can be shown that no value satisfies two of the branches.
fn are_exclusive(budget: &Budget, branches: &[Node]) -> bool {
    if branches.len() > MAX_EXCLUSIVE_BRANCHES {
        return false;
    }
    for (index, branch) in branches.iter().enumerate() {
        for earlier in &branches[..index] {
            if !are_disjoint(budget, branch, earlier) {
                return false;
            }
        }
    }
    true
}

/// Whether it can be shown that no value satisfies both.
pub(super) fn are_disjoint(budget: &Budget, a: &Node, b: &Node) -> bool {
    if !budget.spend(1 + breadth(a) + breadth(b)) {
        return false;
    }
    if !a.types.overlaps(b.types) || share_no_choice(a, b) {
        return true;
    }
    // Keys tell two nodes apart only if every value that they could share is an object.
    let share_only_objects = a.types == Types::OBJECT || b.types == Types::OBJECT;
    share_only_objects
        && (requires_a_refused_key(budget, a, b) || requires_a_refused_key(budget, b, a))
}

/// Whether `node` requires a key that `other` refuses, or takes only with other values.
fn requires_a_refused_key(budget: &Budget, node: &Node, other: &Node) -> bool {
    let mut required = node.properties.iter().filter(|property| property.required);
    required.any(|property| match other.property(&property.name) {
        Some(counterpart) => are_disjoint(budget, &property.node, &counterpart.node),
        None => other.is_closed() && other.pattern_properties.is_empty(),
    })
}

/// The steps that one look at `node` counts for, beyond the first.
pub(super) fn breadth(node: &Node) -> usize {
    let choices = node.choices().unwrap_or_default();
    (choices.len() + node.properties.len() + node.required.len()) / 4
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
        && node.delegated.is_none()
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
