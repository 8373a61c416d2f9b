//! Finds the branches of a union that a value can be meant for.

use serde_json::Value;

use super::Schema;
use super::constraint::Subject;
use super::node::{Node, Types};
use crate::json::Json;

pub(super) enum Narrowed<'s> {
    /// Every branch left out is certain to refuse the value.
    Branches(Vec<&'s Node>),
    /// The branches are told apart by this key, which is missing or has none of these values.
    BadTag(&'s str, Vec<Value>),
}

pub(super) fn narrow<'s>(
    schema: &'s Schema,
    branches: &'s [Node],
    value: &Json<'_>,
) -> Narrowed<'s> {
    let types = Types::of(value);
    let mut left: Vec<&Node> = branches
        .iter()
        .map(|node| schema.resolve(node))
        .filter(|node| node.types.has(types))
        .collect();
    if left.len() > 1 && !matches!(value, Json::Array(_) | Json::Object(_)) {
        let subject = Subject::of(value);
        left.retain(|node| node.lists(subject));
    }
    let Some(&first) = left.first().filter(|_| types == Types::OBJECT) else {
        return Narrowed::Branches(left);
    };
    for property in &first.properties {
        let name = property.name.as_str();
        if left.iter().all(|node| tag(node, name).is_some()) {
            let sent = value.get(name).map(Subject::of);
            let matches = |node: &&Node| {
                node.property(name)
                    .zip(sent)
                    .is_some_and(|(tag, sent)| tag.node.lists(sent))
            };
            if !left.iter().any(matches) {
                let mut tags: Vec<Value> = left
                    .iter()
                    .filter_map(|node| tag(node, name))
                    .cloned()
                    .collect();
                tags.dedup();
                return Narrowed::BadTag(name, tags);
            }
            left.retain(matches);
        }
    }
    Narrowed::Branches(left)
}

fn tag<'s>(node: &'s Node, name: &str) -> Option<&'s Value> {
    match node
        .property(name)
        .filter(|property| property.required)?
        .node
        .choices()?
    {
        [only] => Some(only),
        _ => None,
    }
}

/// The one branch whose problems will make most sense to the sender of `value`.
pub(super) fn likeliest(branches: &[&Node], value: &Json<'_>) -> Option<usize> {
    let Json::Object(entries) = value else {
        return (branches.len() == 1).then_some(0);
    };
    let known = |node: &&Node| {
        entries
            .iter()
            .filter(|(key, _)| node.property(key).is_some())
            .count()
    };
    let scores: Vec<usize> = branches.iter().map(known).collect();
    let best = *scores.iter().max()?;
    let is_map = branches.len() == 1 && branches[0].properties.is_empty();
    let is_clear =
        is_map || (best > 0 && scores.iter().filter(|&&score| score == best).count() == 1);
    scores
        .iter()
        .position(|&score| score == best)
        .filter(|_| is_clear)
}
