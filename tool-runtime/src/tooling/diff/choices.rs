//! Compares two nodes that both list their values, by trying each value on both.

use serde_json::Value;

use super::found::Found;
use crate::json::abridged;
use crate::messages::english::list;
use crate::schema::node::Node;
use crate::schema::types::Types;
use crate::schema::{Schema, Walk};
use crate::util::budget::Budget;

/// A node with an `enum`, and those of its choices that have the type being compared.
pub(super) struct Enumerated<'s> {
    schema: &'s Schema,
    node: &'s Node,
    choices: Vec<&'s Value>,
}

impl<'s> Enumerated<'s> {
    pub(super) fn of(schema: &'s Schema, node: &'s Node, types: Types) -> Option<Self> {
        let choices = choices_of_type(node, types)?;
        Some(Self {
            schema,
            node,
            choices,
        })
    }

    /// Being listed is not enough, since the node's other constraints may refuse a choice.
    fn accepts(&self, choice: &Value, budget: &Budget) -> bool {
        Walk::new(self.schema, budget).accepts(self.node, &choice.into())
    }

    /// The choices that this node accepts and `other` does not, as a message shows them.
    fn refused_by(&self, other: &Self, budget: &Budget) -> Vec<String> {
        let mut refused = Vec::new();
        for choice in &self.choices {
            if self.accepts(choice, budget) && !other.accepts(choice, budget) {
                refused.push(abridged(choice));
            }
        }
        refused
    }
}

pub(super) fn compare<'s>(
    old: &Enumerated<'s>,
    new: &Enumerated<'s>,
    budget: &Budget,
    place: &str,
    found: &mut Found,
) {
    let lost = old.refused_by(new, budget);
    if !lost.is_empty() {
        found.breaking(place, format!("it no longer takes {}", list(lost)));
    }
    let gained = new.refused_by(old, budget);
    if !gained.is_empty() {
        found.compatible(place, format!("it now also takes {}", list(gained)));
    }
}

/// The values in the node's `enum` that have one of `types`, or `None` if it has no `enum`.
pub(super) fn choices_of_type(node: &Node, types: Types) -> Option<Vec<&Value>> {
    let has_the_type = |choice: &&Value| types.has(Types::of(&(*choice).into()));
    Some(node.choices()?.iter().filter(has_the_type).collect())
}
