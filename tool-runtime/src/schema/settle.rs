//! Settles a value before it is checked: drops `null` for optional keys, writes whole numbers as
//! integers, and repairs what has exactly one reading that loses nothing.
//!
//! Nothing here gives a verdict. Whatever comes out still goes through the check.

use super::check::{Walk, cost};
use super::node::Node;
use super::path::ValuePath;
use super::repairs::Repairs;
use super::types::Types;
use super::union::{self, Narrowed};
use super::{respell, retype};
use crate::json::{Json, KeyAndValue};
use crate::messages::Mended;

/// For each value. It is dear, so that the budget of steps bounds memory too.
const STEPS_TO_COPY: usize = 8;

/// A value as one branch of a union would have it.
struct Reading<'a> {
    value: Json<'a>,
    repairs: Repairs,
}

impl Walk<'_> {
    pub(crate) fn settle(
        &mut self,
        node: &Node,
        value: &mut Json<'_>,
        path: &ValuePath<'_>,
        repairs: &mut Repairs,
    ) {
        self.descend(cost(node, value), |walk| match node.reference {
            Some(index) => walk.settle(walk.schema.definition(index), value, path, repairs),
            None => walk.settle_keywords(node, value, path, repairs),
        });
    }

    fn settle_keywords(
        &mut self,
        node: &Node,
        value: &mut Json<'_>,
        path: &ValuePath<'_>,
        repairs: &mut Repairs,
    ) {
        if repairs.allowed {
            if retype::convert(node, value, path, repairs) {
                // What was inside a string has not been looked at yet.
                self.check_keys(value, path);
            } else {
                retype::wrap_in_a_list(node, value, path, repairs);
            }
            respell::choice(node, value, path, repairs);
        }
        match value {
            Json::Number(digits) => retype::write_as_integer(node, digits, path, repairs),
            Json::Array(items) => {
                for (index, item) in items.iter_mut().enumerate() {
                    if let Some(node) = node.for_item(index) {
                        self.settle(node, item, &path.index(index), repairs);
                    }
                }
            }
            Json::Object(entries) => self.settle_object(node, entries, path, repairs),
            _ => {}
        }
        for part in &node.all_of {
            self.settle(part, value, path, repairs);
        }
        for branches in [&node.any_of, &node.one_of] {
            if !branches.is_empty() {
                self.settle_union(branches, value, path, repairs);
            }
        }
    }

    fn settle_object(
        &mut self,
        node: &Node,
        entries: &mut Vec<KeyAndValue<'_>>,
        path: &ValuePath<'_>,
        repairs: &mut Repairs,
    ) {
        if repairs.allowed {
            respell::keys(node, entries, path, repairs);
        }
        entries.retain_mut(|(key, value)| {
            let path = node.path_of(key, path);
            if let Some(property) = node.property(key)
                && !property.required
                && self.means_left_out(&property.node, value, &path, repairs)
            {
                return false;
            }
            for child in node.for_key(key) {
                self.settle(child, value, &path, repairs);
            }
            true
        });
    }

    /// Strict modes send `null` for an optional key that they leave out, and some models send an
    /// empty string. Where the schema allows such a value, it is one.
    fn means_left_out(
        &mut self,
        node: &Node,
        value: &Json<'_>,
        path: &ValuePath<'_>,
        repairs: &mut Repairs,
    ) -> bool {
        match value {
            Json::Null => !self.accepts(node, value),
            // An empty string could mean either to keep the value or to clear it.
            _ if node.null_clears => false,
            Json::String(text) if repairs.allowed && matches!(text.trim(), "" | "null") => {
                if self.accepts(node, value) {
                    return false;
                }
                repairs.add(path, Mended::EmptyValue);
                true
            }
            _ => false,
        }
    }

    fn settle_union(
        &mut self,
        all: &[Node],
        value: &mut Json<'_>,
        path: &ValuePath<'_>,
        repairs: &mut Repairs,
    ) {
        if let Narrowed::Branches(branches) = union::narrow(self.schema, all, value)
            && let Some(branch) = self.branch_as_sent(&branches, value)
        {
            self.settle(branch, value, path, repairs);
        } else if let Some(reading) = self.reread(all, value, path, repairs) {
            *value = reading.value;
            repairs.absorb(reading.repairs);
        }
    }

    /// The branch that `value` is meant for, if that is plain without a repair.
    fn branch_as_sent<'n>(&mut self, branches: &[&'n Node], value: &Json<'_>) -> Option<&'n Node> {
        if let [only] = branches
            && value.is_container()
            && union::likeliest(branches, value).is_some()
        {
            return Some(only);
        }
        let mut fitting = branches
            .iter()
            .copied()
            .filter(|branch| self.accepts(branch, value));
        match value {
            // A branch for any number takes it as it is written, so it goes before one for integers.
            Json::Number(_) => fitting.min_by_key(|branch| !branch.types.has(Types::NUMBER)),
            _ => fitting.next(),
        }
    }

    /// Settles a copy of `value` for each branch, and gives the one reading that is clearly meant.
    fn reread<'a>(
        &mut self,
        all: &[Node],
        value: &Json<'a>,
        path: &ValuePath<'_>,
        repairs: &Repairs,
    ) -> Option<Reading<'a>> {
        let branches: Vec<&Node> = all
            .iter()
            .map(|branch| self.schema.resolve(branch))
            .collect();
        let likeliest = union::likeliest(&branches, value);
        let cost = STEPS_TO_COPY * value.size();
        let mut passing: Option<Reading<'a>> = None;
        let mut failing = None;
        let mut is_ambiguous = false;
        for (index, branch) in all.iter().enumerate() {
            if !self.spend(cost) {
                return None;
            }
            let mut reading = Reading {
                value: value.clone(),
                repairs: Repairs::new(repairs.allowed, repairs.max_depth, repairs.language),
            };
            self.settle(branch, &mut reading.value, path, &mut reading.repairs);
            if self.accepts(branch, &reading.value) {
                // A reading that only dropped nulls is no repair, and outranks any that is.
                if reading.repairs.is_empty() {
                    return Some(reading);
                }
                is_ambiguous |= passing.is_some_and(|other| other.value != reading.value);
                passing = Some(reading);
            } else if likeliest == Some(index) && value.is_object() && reading.value.is_object() {
                // If the call is refused, this keeps what was repairable out of its problems.
                failing = Some(reading);
            }
        }
        if is_ambiguous {
            return None;
        }
        passing.or(failing)
    }
}
