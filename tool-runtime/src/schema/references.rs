//! Follows `$ref` within one document, and finds the references that lead back to themselves.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::node::Node;
use super::parse::MAX_BYTES;
use crate::text::shorten;

pub(super) struct References<'v> {
    document: &'v Value,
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

    pub(super) fn target(&self, reference: &str) -> Result<&'v Value, String> {
        let missing = || {
            format!(
                "the `$ref` \"{}\" is not a pointer into this schema",
                shorten(reference, 80)
            )
        };
        let pointer = reference
            .strip_prefix('#')
            .and_then(tool_syntax::format::percent_decode)
            .ok_or_else(missing)?;
        let target = self.document.pointer(&pointer).ok_or_else(missing)?;
        // An `$id` on the way would change what the references below it mean.
        let mut ancestors = pointer
            .match_indices('/')
            .skip(1)
            .filter_map(|(end, _)| self.document.pointer(&pointer[..end]));
        if ancestors.any(|ancestor| ancestor.get("$id").is_some_and(Value::is_string)) {
            return Err("the keyword `$id` is not enforced".to_owned());
        }
        Ok(target)
    }

    /// Adds the work done to `spent`, as the bytes that a parser would have filled in that time.
    pub(super) fn is_recursive(&mut self, reference: &'v str, spent: &mut usize) -> bool {
        if let Some(&known) = self.recursive.get(reference) {
            return known;
        }
        let (mut seen, mut queue) = (HashSet::new(), vec![reference]);
        // Past the limit the parser fails at its next node, so the answer no longer matters.
        while let Some(next) = queue.pop().filter(|_| *spent <= MAX_BYTES) {
            if !self.inside.contains_key(next) {
                let mut found = Vec::new();
                self.target(next)
                    .into_iter()
                    .for_each(|target| collect(target, &mut found, spent));
                self.inside.insert(next, found);
            }
            *spent += self.inside[next]
                .iter()
                .map(|found| 32 + found.len())
                .sum::<usize>();
            queue.extend(
                self.inside[next]
                    .iter()
                    .filter(|&&found| seen.insert(found)),
            );
        }

        *self
            .recursive
            .entry(reference)
            .or_insert(seen.contains(reference))
    }
}

fn collect<'v>(value: &'v Value, found: &mut Vec<&'v str>, spent: &mut usize) {
    *spent += 4;
    match value {
        Value::Array(items) => items.iter().for_each(|item| collect(item, found, spent)),
        Value::Object(map) => {
            found.extend(map.get("$ref").and_then(Value::as_str));
            map.values().for_each(|value| collect(value, found, spent));
        }
        _ => {}
    }
}

/// A definition that applies itself to the very same value, so that a check would never end.
pub(super) fn endless(definitions: &[(String, Node)]) -> Option<&str> {
    fn applied(node: &Node, found: &mut Vec<usize>) {
        found.extend(node.reference);
        node.in_place().for_each(|node| applied(node, found));
    }
    let mut waiting: Vec<usize> = vec![0; definitions.len()];
    let mut users: Vec<Vec<usize>> = vec![Vec::new(); definitions.len()];
    for (index, (_, node)) in definitions.iter().enumerate() {
        let mut found = Vec::new();
        applied(node, &mut found);
        waiting[index] = found.len();
        found.into_iter().for_each(|used| users[used].push(index));
    }
    let mut ended: Vec<usize> = (0..definitions.len())
        .filter(|&index| waiting[index] == 0)
        .collect();
    while let Some(index) = ended.pop() {
        for &user in &users[index] {
            waiting[user] -= 1;
            ended.extend((waiting[user] == 0).then_some(user));
        }
    }
    waiting
        .iter()
        .position(|&left| left > 0)
        .map(|index| definitions[index].0.as_str())
}
