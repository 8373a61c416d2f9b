//! Repairs of a key or a choice that differs from the right one only in case, separators and
//! accents.

use std::collections::HashMap;

use super::node::Node;
use super::path::ValuePath;
use super::repairs::Repairs;
use super::spellings::without_accents;
use super::subject::Subject;
use super::types::Types;
use crate::json::{Json, KeyAndValue};
use crate::messages::Mended;

// Longer text is no misspelling, and folding it would cost time that the budget does not see.
const MAX_CHOICE_BYTES: usize = 256;
const MAX_KEY_BYTES: usize = 128;

pub(super) fn choice(
    node: &Node,
    value: &mut Json<'_>,
    path: &ValuePath<'_>,
    repairs: &mut Repairs,
) {
    let Some(choices) = node.indexed_choices() else {
        return;
    };
    let Some(text) = value.as_str() else { return };
    if text.len() > MAX_CHOICE_BYTES || choices.include(Subject::Text(text)) {
        return;
    }
    if let Some(only) = choices.meant(text, |choice| is_same_word(text, choice)) {
        *value = Json::String(only.to_owned().into());
        repairs.add(path, Mended::ChoiceSpelling);
    }
}

/// Separators count only between letters: "-1" is not "1", nor is "a-" "a".
fn is_same_word(sent: &str, choice: &str) -> bool {
    let is_words = |text: &str| {
        text.split(['_', '-', ' '])
            .all(|word| word.starts_with(char::is_alphabetic))
    };
    let plain = |text: &str| without_accents(text).to_lowercase();
    plain(choice) == plain(sent) || (is_words(sent) && is_words(choice))
}

pub(super) fn keys(
    node: &Node,
    entries: &mut [KeyAndValue<'_>],
    path: &ValuePath<'_>,
    repairs: &mut Repairs,
) {
    if node.properties.is_empty() || !entries.iter().any(|(key, _)| is_stray(node, key)) {
        return;
    }
    let meant: Vec<Option<usize>> = entries
        .iter()
        .map(|(key, _)| property_meant(node, key))
        .collect();
    let mut claims: HashMap<usize, usize> = HashMap::new();
    for &position in meant.iter().flatten() {
        *claims.entry(position).or_default() += 1;
    }
    for ((key, _), position) in entries.iter_mut().zip(meant) {
        let Some(position) = position else { continue };
        let property = &node.properties[position];
        // An open object allows the stray key, so it is only at fault if the right one is required.
        let is_at_fault = *key != property.name && (node.is_closed() || property.required);
        if is_at_fault && claims[&position] == 1 {
            *key = property.name.clone().into();
            repairs.add(&path.property(&property.name, false), Mended::KeySpelling);
        }
    }
}

/// Whether the schema says nothing of `key`, or forbids it.
fn is_stray(node: &Node, key: &str) -> bool {
    key.len() <= MAX_KEY_BYTES
        && node.property(key).is_none()
        && node.for_key(key).all(|child| child.types == Types::NONE)
}

/// The position of the one property that `key` stands for, rightly spelt or not.
fn property_meant(node: &Node, key: &str) -> Option<usize> {
    if !is_stray(node, key) {
        return node.position(key);
    }
    let names = node
        .properties
        .iter()
        .map(|property| property.name.as_str());
    node.spellings.meant(key, names.enumerate(), |_| true)
}
