//! Charges, before the crate starts, the most that it could do with a value. It has no bound of its
//! own, and unions in recursive types can make its work exponential.

use crate::json::Json;
use crate::schema::delegated::{Keyword, Operand};
use crate::schema::node::Node;
use crate::schema::tree::Schema;
use crate::util::budget::Budget;

/// Bounds the crate's stack as well as ours.
const MAX_FRAMES: usize = 200;
/// About what one of the crate's errors takes without its path, and what each value in a copy does.
const ERROR_BYTES: usize = 512;
const VALUE_BYTES: usize = 64;

/// Applies every schema that could apply, with no short cut.
pub(super) struct Work<'s> {
    schema: &'s Schema,
    budget: &'s Budget,
    frames: usize,
    /// How often the crate may come to the present schema.
    visits: usize,
    /// The text that backtracking patterns may be run on, in pieces of 32 bytes.
    pub searched: usize,
    /// The length of the keys that lead to the present value.
    path_bytes: usize,
    /// The most memory that a list of all faults could take.
    pub error_bytes: usize,
}

impl<'s> Work<'s> {
    pub(super) fn new(schema: &'s Schema, budget: &'s Budget) -> Self {
        Self {
            schema,
            budget,
            frames: 0,
            visits: 1,
            searched: 0,
            path_bytes: 0,
            error_bytes: 0,
        }
    }

    pub(super) fn node(&mut self, node: &Node, value: &Json<'_>) {
        if self.frames == MAX_FRAMES {
            self.budget.exhaust();
        }
        if self.budget.is_spent() {
            return;
        }
        let outer_visits = self.visits;
        // To find what was evaluated, the crate applies the node's other schemas once more.
        if node
            .delegated_keywords()
            .iter()
            .any(Keyword::is_unevaluated)
        {
            self.visits = self.visits.saturating_mul(2);
        }
        let listed = node.choices().map_or(0, <[_]>::len) + node.properties.len();
        // Each of the crate's errors may hold a copy of the value.
        let steps = value.size() * (1 + node.required.len() / 4) + listed / 8;
        self.budget.spend(steps.saturating_mul(self.visits));

        let errors = 1 + node.constraints.len() + node.required.len();
        self.may_fail(errors, value);

        self.frames += 1;
        if let Some(index) = node.reference {
            self.node(self.schema.definition(index), value);
        }
        for part in node.in_place() {
            self.node(part, value);
        }
        self.members(node, value);
        self.delegated(node, value);
        self.frames -= 1;
        self.visits = outer_visits;
    }

    fn members(&mut self, node: &Node, value: &Json<'_>) {
        match value {
            Json::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    if let Some(child) = node.for_item(index) {
                        self.node(child, item);
                    }
                }
            }
            Json::Object(entries) => {
                for (key, member) in entries {
                    let matching = node.pattern_properties.len() * (1 + key.len() / 16);
                    if !self.budget.spend(matching.saturating_mul(self.visits)) {
                        return;
                    }
                    for child in node.for_key(key) {
                        self.member(child, key, member);
                    }
                    if let Some(names) = &node.property_names {
                        self.node(names, &Json::String(key.as_ref().into()));
                    }
                }
            }
            _ => {}
        }
    }

    pub(super) fn delegated(&mut self, node: &Node, value: &Json<'_>) {
        for keyword in node.delegated_keywords() {
            match (keyword.name, &keyword.operand, value) {
                ("pattern", _, Json::String(text)) => self.search(text),
                ("dependentRequired", Operand::Data(needs), Json::Object(_)) => {
                    let names = Json::from(needs).size();
                    let steps = names.saturating_mul(1 + value.size() / 4);
                    self.budget.spend(steps.saturating_mul(self.visits));
                    self.may_fail(names, value);
                }
                _ => {}
            }
            for child in keyword.schemas() {
                if !self.budget.spend(1) {
                    return;
                }
                self.operand(keyword, child, value);
            }
        }
    }

    fn operand(&mut self, keyword: &Keyword<Node>, child: &Node, value: &Json<'_>) {
        match value {
            _ if keyword.is_in_place() => self.node(child, value),
            Json::Array(items) if !keyword.name.ends_with("Properties") => {
                for item in items {
                    self.node(child, item);
                }
            }
            Json::Object(entries) if keyword.name.ends_with("Properties") => {
                for (key, member) in entries {
                    if keyword.name == "patternProperties" {
                        self.search(key);
                    }
                    self.member(child, key, member);
                }
            }
            _ => {}
        }
    }

    fn member(&mut self, node: &Node, key: &str, value: &Json<'_>) {
        self.path_bytes += key.len();
        self.node(node, value);
        self.path_bytes -= key.len();
    }

    fn may_fail(&mut self, errors: usize, value: &Json<'_>) {
        let each = ERROR_BYTES + self.path_bytes + VALUE_BYTES * value.size();
        self.error_bytes = self.error_bytes.saturating_add(each.saturating_mul(errors));
    }

    fn search(&mut self, text: &str) {
        let pieces = (1 + text.len() / 32).saturating_mul(self.visits);
        self.searched = self.searched.saturating_add(pieces);
    }
}
