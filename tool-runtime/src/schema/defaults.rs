//! Writes the defaults that a schema publishes into a value.

use super::check::Walk;
use super::node::Node;
use super::tree::Schema;
use crate::json::{Json, MAX_DEPTH};
use crate::util::budget::Budget;

impl Schema {
    pub(crate) fn has_defaults(&self) -> bool {
        self.traits().has_defaults
    }

    /// `value` with each default filled in, at any depth, or `None` if that grows out of bounds.
    pub(crate) fn with_defaults<'a>(&self, value: &Json<'a>) -> Option<Json<'a>> {
        let budget = Walk::budget_for(value.to_string().len());
        let mut filler = Filler {
            schema: self,
            walk: Walk::new(self, &budget),
            budget: &budget,
        };
        let mut value = value.clone();
        filler.fill(self.root(), &mut value, 0)?;
        filler.walk.finish()?;
        Some(value)
    }
}

struct Filler<'s> {
    schema: &'s Schema,
    walk: Walk<'s>,
    budget: &'s Budget,
}

impl<'s> Filler<'s> {
    fn fill(&mut self, node: &'s Node, value: &mut Json<'_>, depth: usize) -> Option<()> {
        if !value.is_container() {
            return Some(());
        }
        let node = self.schema.resolve(node);
        // A default of a recursive type may hold another default, without end.
        if depth > 2 * MAX_DEPTH || !self.budget.spend(1 + node.properties.len()) {
            return None;
        }
        let branch = node
            .branches()
            .iter()
            .find(|branch| self.walk.accepts(branch, value));
        for part in node.all_of.iter().chain(branch) {
            self.fill(part, value, depth + 1)?;
        }
        self.add_missing(node, value)?;
        match value {
            Json::Object(entries) => {
                for (key, member) in entries {
                    for child in node.for_key(key) {
                        self.fill(child, member, depth + 1)?;
                    }
                }
            }
            Json::Array(items) => {
                for (index, item) in items.iter_mut().enumerate() {
                    if let Some(child) = node.for_item(index) {
                        self.fill(child, item, depth + 1)?;
                    }
                }
            }
            _ => {}
        }
        Some(())
    }

    fn add_missing(&mut self, node: &Node, value: &mut Json<'_>) -> Option<()> {
        let Json::Object(entries) = value else {
            return Some(());
        };
        let mut is_sent = vec![false; node.properties.len()];
        for position in entries.iter().filter_map(|(key, _)| node.position(key)) {
            is_sent[position] = true;
        }
        for (property, is_sent) in node.properties.iter().zip(is_sent) {
            if !is_sent
                && let Some(default) = &property.node.default
                && !default.is_null()
            {
                let default = Json::from(default).into_owned();
                if !self.budget.spend(default.size()) {
                    return None;
                }
                // Another server's schema may give a default that is only a placeholder.
                if self.walk.accepts(&property.node, &default) {
                    entries.push((property.name.clone().into(), default));
                }
            }
        }
        Some(())
    }
}
