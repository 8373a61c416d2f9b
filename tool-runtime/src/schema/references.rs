//! Follows `$ref` within one document, and finds the references that lead back to themselves.

use std::collections::{HashMap, HashSet};

use serde_json::Value;
use tool_syntax::format::percent_decode;

use super::error::SchemaError;
use super::node::Node;
use super::tree::RecursiveDefinition;
use crate::util::budget::Budget;
use crate::util::text::shorten;

pub(super) struct References<'v> {
    document: &'v Value,
    /// The references in each reference's target.
    inside: HashMap<&'v str, Vec<&'v str>>,
    recursive: HashMap<&'v str, bool>,
}

impl<'v> References<'v> {
    pub(super) fn new(document: &'v Value) -> Self {
        Self {
            document,
            inside: HashMap::new(),
            recursive: HashMap::new(),
        }
    }

    pub(super) fn target(&self, reference: &str, place: &str) -> Result<&'v Value, SchemaError> {
        let missing = || {
            let reference = shorten(reference, 80);
            let reason = format!("the `$ref` \"{reference}\" is not a pointer into this schema");
            SchemaError::unsupported(place, reason)
        };
        let fragment = reference.strip_prefix('#').ok_or_else(missing)?;
        let pointer = percent_decode(fragment).ok_or_else(missing)?;
        self.document.pointer(&pointer).ok_or_else(missing)
    }

    /// The work is charged to `budget`, as the bytes that a parser would have filled in that time.
    pub(super) fn is_recursive(&mut self, reference: &'v str, budget: &Budget) -> bool {
        if let Some(&known) = self.recursive.get(reference) {
            return known;
        }
        let mut reached = HashSet::new();
        let mut queue = vec![reference];
        while let Some(next) = queue.pop() {
            // The parser then fails at its next node, so the answer no longer matters.
            if budget.is_spent() {
                break;
            }
            for &found in self.inside(next, budget) {
                budget.spend(32 + found.len());
                if reached.insert(found) {
                    queue.push(found);
                }
            }
        }
        let is_recursive = reached.contains(reference);
        self.recursive.insert(reference, is_recursive);
        is_recursive
    }

    fn inside(&mut self, reference: &'v str, budget: &Budget) -> &[&'v str] {
        if !self.inside.contains_key(reference) {
            let mut found = Vec::new();
            // A reference that leads nowhere is reported when the parser gets to it.
            if let Ok(target) = self.target(reference, "") {
                collect(target, &mut found, budget);
            }
            self.inside.insert(reference, found);
        }
        &self.inside[reference]
    }
}

fn collect<'v>(value: &'v Value, found: &mut Vec<&'v str>, budget: &Budget) {
    budget.spend(4);
    match value {
        Value::Array(items) => {
            for item in items {
                collect(item, found, budget);
            }
        }
        Value::Object(map) => {
            if let Some(Value::String(reference)) = map.get("$ref") {
                found.push(reference);
            }
            for value in map.values() {
                collect(value, found, budget);
            }
        }
        _ => {}
    }
}

/// A definition that applies itself to the very same value, so that a check would never end.
///
/// It takes away the definitions that apply no other, then those that applied only such ones, and
/// so on. Whatever is left is in a cycle, or leads to one.
pub(super) fn endless(definitions: &[RecursiveDefinition]) -> Option<&str> {
    let mut waiting: Vec<usize> = vec![0; definitions.len()];
    let mut users: Vec<Vec<usize>> = vec![Vec::new(); definitions.len()];
    for (index, definition) in definitions.iter().enumerate() {
        let mut applied = Vec::new();
        collect_applied(&definition.node, &mut applied);
        waiting[index] = applied.len();
        for used in applied {
            users[used].push(index);
        }
    }
    let mut ended: Vec<usize> = (0..definitions.len())
        .filter(|&index| waiting[index] == 0)
        .collect();
    while let Some(index) = ended.pop() {
        for &user in &users[index] {
            waiting[user] -= 1;
            if waiting[user] == 0 {
                ended.push(user);
            }
        }
    }
    let index = waiting.iter().position(|&left| left > 0)?;
    Some(&definitions[index].name)
}

fn collect_applied(node: &Node, applied: &mut Vec<usize>) {
    if let Some(index) = node.reference {
        applied.push(index);
    }
    for part in node.in_place() {
        collect_applied(part, applied);
    }
    for keyword in node.delegated_keywords() {
        if keyword.is_in_place() {
            for part in keyword.schemas() {
                collect_applied(part, applied);
            }
        }
    }
}
