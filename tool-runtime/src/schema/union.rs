//! Finds the branches of a union that a value can be meant for.

use serde_json::Value;

use super::node::Node;
use super::subject::Subject;
use super::tree::Schema;
use super::types::Types;
use crate::json::Json;

pub(super) enum Narrowed<'s> {
    /// Every branch left out is certain to refuse the value.
    Branches(Vec<&'s Node>),
    /// The branches are told apart by the key `name`, which is missing or has none of the `tags`.
    BadTag { name: &'s str, tags: Vec<Value> },
}

pub(super) fn narrow<'s>(
    schema: &'s Schema,
    branches: &'s [Node],
    value: &Json<'_>,
) -> Narrowed<'s> {
    let subject = Subject::of(value);
    let mut left: Vec<&Node> = branches.iter().map(|node| schema.resolve(node)).collect();
    left.retain(|node| node.types.has(subject.types()));
    if left.len() > 1 && !value.is_container() {
        left.retain(|node| node.lists(subject));
    }
    if subject.types() == Types::OBJECT {
        narrow_by_tags(left, value)
    } else {
        Narrowed::Branches(left)
    }
}

fn narrow_by_tags<'s>(mut left: Vec<&'s Node>, object: &Json<'_>) -> Narrowed<'s> {
    let Some(&first) = left.first() else {
        return Narrowed::Branches(left);
    };
    for property in &first.properties {
        let name = property.name.as_str();
        if left.iter().any(|node| tag(node, name).is_none()) {
            continue;
        }
        let sent = object.get(name).map(Subject::of);
        let is_meant = |node: &&Node| match (node.property(name), sent) {
            (Some(tag), Some(sent)) => tag.node.lists(sent),
            _ => false,
        };
        if !left.iter().any(is_meant) {
            let mut tags: Vec<Value> = left
                .iter()
                .filter_map(|node| tag(node, name))
                .cloned()
                .collect();
            tags.dedup();
            return Narrowed::BadTag { name, tags };
        }
        left.retain(is_meant);
    }
    Narrowed::Branches(left)
}

/// The one value that a required key may have.
fn tag<'s>(node: &'s Node, name: &str) -> Option<&'s Value> {
    let property = node.property(name)?;
    if property.required {
        property.node.only_choice()
    } else {
        None
    }
}

/// The index of the one branch whose problems will make most sense to the sender of `value`.
pub(super) fn likeliest(branches: &[&Node], value: &Json<'_>) -> Option<usize> {
    // A single branch is the one, unless it is a struct that may know none of the keys.
    if let [only] = branches
        && (!value.is_object() || only.properties.is_empty())
    {
        return Some(0);
    }
    let Json::Object(entries) = value else {
        return None;
    };
    let known_keys = |node: &&Node| {
        entries
            .iter()
            .filter(|(key, _)| node.property(key).is_some())
            .count()
    };
    let scores: Vec<usize> = branches.iter().map(known_keys).collect();
    let best = *scores.iter().max()?;
    let is_tied = scores.iter().filter(|&&score| score == best).count() > 1;
    if best == 0 || is_tied {
        return None;
    }
    scores.iter().position(|&score| score == best)
}
