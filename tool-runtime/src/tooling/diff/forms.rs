//! Takes unions apart into the forms that a value can have, and tells which forms exclude each other.

use std::cell::Cell;

use crate::schema::Schema;
use crate::schema::constraint::{Subject, show};
use crate::schema::node::{Node, Types};
use crate::text::list;

/// A node, narrowed to one of its types.
pub(super) type Form<'s> = (&'s Node, Types);

/// The steps that a comparison has left. Unions can otherwise take exponential time.
pub(super) struct Steps(pub Cell<usize>);

impl Steps {
    /// Whether any are left afterwards.
    pub(super) fn spend(&self, steps: usize) -> bool {
        self.0.update(|left| left.saturating_sub(steps));
        self.0.get() > 0
    }

    /// The ways to satisfy `node`. `exclusive` turns false on a `oneOf` whose branches may overlap.
    pub(super) fn forms<'s>(
        &self,
        schema: &'s Schema,
        node: &'s Node,
        levels: usize,
        exclusive: &mut bool,
    ) -> Vec<Form<'s>> {
        let node = schema.resolve(node);
        if !self.spend(1 + breadth(node)) {
            return Vec::new();
        }
        if !is_only_a_union(node) || levels == 0 {
            let is_possible = |one: Types| {
                node.choices()
                    .is_none_or(|all| all.iter().any(|choice| one.has(Types::of(&choice.into()))))
            };
            return node
                .types
                .each()
                .filter(|&(one, _)| is_possible(one))
                .map(|(one, _)| (node, one))
                .collect();
        }
        let branches = &node.one_of;
        *exclusive &= branches.len() <= 256
            && branches
                .iter()
                .enumerate()
                .all(|(index, a)| branches[..index].iter().all(|b| self.are_disjoint(a, b)));
        union_of(node)
            .iter()
            .flat_map(|branch| self.forms(schema, branch, levels - 1, exclusive))
            .collect()
    }

    /// Whether it can be shown that no value satisfies both.
    pub(super) fn are_disjoint(&self, a: &Node, b: &Node) -> bool {
        let lacks = |a: &Node, b: &Node| {
            a.properties
                .iter()
                .filter(|property| property.required)
                .any(|property| match b.property(&property.name) {
                    Some(other) => self.are_disjoint(&property.node, &other.node),
                    None => b.is_closed() && b.pattern_properties.is_empty(),
                })
        };
        let shares_no_choice = |all: &[serde_json::Value]| {
            b.choices().is_some() && !all.iter().any(|one| b.lists(Subject::of(&one.into())))
        };
        self.spend(1 + breadth(a) + breadth(b))
            && (!a.types.overlaps(b.types)
                || a.choices().is_some_and(shares_no_choice)
                || ((a.types == Types::OBJECT || b.types == Types::OBJECT)
                    && (lacks(a, b) || lacks(b, a))))
    }
}

/// The steps that one look at `node` counts for, beyond the first.
pub(super) fn breadth(node: &Node) -> usize {
    (node.choices().map_or(0, <[_]>::len) + node.properties.len() + node.required.len()) / 4
}

pub(super) fn union_of(node: &Node) -> &[Node] {
    if node.one_of.is_empty() {
        &node.any_of
    } else {
        &node.one_of
    }
}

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
    for_objects || node.items.is_some() || !node.prefix_items.is_empty() || node.unique_items
}

pub(super) fn name(types: Types) -> &'static str {
    types.each().next().map_or("nothing", |(_, name)| name)
}

pub(super) fn label((node, types): Form<'_>) -> String {
    let tags = node
        .properties
        .iter()
        .filter(|property| property.required)
        .map(|property| match property.node.choices() {
            Some([tag]) => format!("{}: {}", property.name, show(tag)),
            _ => property.name.clone(),
        });
    match list(tags) {
        tags if tags.is_empty() || types != Types::OBJECT => format!("the type {}", name(types)),
        tags => format!("an object with {tags}"),
    }
}
