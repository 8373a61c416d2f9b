//! Applies the rules about a tool's parameters.

use std::collections::HashSet;

use super::finding::Findings;
use super::phrases::VAGUE_NOUNS;
use super::power::{is_free_text, unbounded_power};
use super::rules::{
    BAD_DEFAULT, CATCH_ALL, MISSPELT_KEYWORD, PROSE_ENUM, UNDESCRIBED_PARAMETER, UNTYPED_PARAMETER,
    VAGUE_NAME,
};
use super::{prose, prose_enum};
use crate::catalog::Tool;
use crate::json::Json;
use crate::json::abridged;
use crate::messages::english::list;
use crate::schema::node::{Node, Property};
use crate::schema::types::Types;
use crate::schema::{Schema, Walk, path};
use crate::util::budget::Budget;

pub(super) fn lint(tool: &Tool, findings: &mut Findings) {
    let documented = documented_names(tool.description());
    for parameter in &tool.input.root().properties {
        if !documented.contains(parameter.name.as_str()) {
            lint_wording(tool, parameter, findings);
        }
        if let Some(power) = unbounded_power(tool, parameter) {
            findings.add_at(
                CATCH_ALL,
                tool.name(),
                &parameter.name,
                format!("it takes {power}"),
            );
        }
    }
    lint_keywords(tool, findings);
    lint_defaults(tool, findings);
    tool.input.visit(&mut |place, node| {
        for property in &node.properties {
            let place = path::join(place, &property.name);
            lint_type(tool, &property.node, &place, findings);
        }
    });
}

/// The rules that apply to a parameter, but not to the fields inside it.
fn lint_wording(tool: &Tool, parameter: &Property, findings: &mut Findings) {
    let place = &parameter.name;
    if !is_explained(&parameter.node) {
        findings.add_at(
            UNDESCRIBED_PARAMETER,
            tool.name(),
            place,
            "it has no description",
        );
    }
    if is_vague(parameter) {
        let message = "neither its name nor its description says what it holds";
        findings.add_at(VAGUE_NAME, tool.name(), place, message);
    }
}

/// The words that a tool's own description treats as names, as a Python docstring does in its
/// `Args:` section.
fn documented_names(description: &str) -> HashSet<&str> {
    let mut names = HashSet::new();
    let is_in_a_name = |c: char| c.is_alphanumeric() || c == '_';
    for line in description.lines() {
        let item = line.trim_start_matches(|c| !is_in_a_name(c));
        let item = item.strip_prefix("param ").unwrap_or(item);
        let (first, after) = item.split_at(item.find(|c| !is_in_a_name(c)).unwrap_or(item.len()));
        if after
            .trim_start_matches([' ', '*', '`'])
            .starts_with([':', '(', '-'])
        {
            names.insert(first);
        }
        for token in line.split_whitespace() {
            let word = token.trim_matches(|c| !is_in_a_name(c));
            let is_code = token.contains(['`', '\'', '"', ':'])
                || word.contains('_')
                || word.chars().skip(1).any(char::is_uppercase);
            if is_code {
                names.insert(word);
            }
        }
    }
    names
}

fn lint_keywords(tool: &Tool, findings: &mut Findings) {
    for misspelling in tool.input.misspellings() {
        findings.add_at(
            MISSPELT_KEYWORD,
            tool.name(),
            &misspelling.place,
            misspelling.to_string(),
        );
    }
    for misspelling in tool.output.iter().flat_map(Schema::misspellings) {
        findings.add(
            MISSPELT_KEYWORD,
            tool.name(),
            format!("in its result, {misspelling}"),
        );
    }
}

fn lint_defaults(tool: &Tool, findings: &mut Findings) {
    let budget = Budget::new(64 * tool.input.size());
    let mut walk = Walk::new(&tool.input, &budget);
    tool.input.visit(&mut |place, node| {
        let Some(default) = &node.default else { return };
        // A walk that ran out of steps has not shown that the default is wrong.
        if !walk.accepts(node, &Json::from(default)) && !budget.is_spent() {
            let message = format!("its own schema refuses its default, {}", abridged(default));
            findings.add_at(BAD_DEFAULT, tool.name(), place, message);
        }
    });
}

/// The rules that apply to a parameter and to a field at any depth.
fn lint_type(tool: &Tool, node: &Node, place: &str, findings: &mut Findings) {
    if is_untyped(node) {
        findings.add_at(UNTYPED_PARAMETER, tool.name(), place, "it has no type");
    }
    if let Some(choices) = unenforced_choices(node) {
        let choices = list(choices);
        let message = format!("its description lists {choices}, and its schema takes any string");
        findings.add_at(PROSE_ENUM, tool.name(), place, message);
    }
}

fn description_of(node: &Node) -> &str {
    node.description.as_deref().unwrap_or_default()
}

/// Choices, fields and described items explain a value as well as a description does.
fn is_explained(node: &Node) -> bool {
    let has_explained_items = node
        .items
        .as_ref()
        .is_some_and(|items| !items.properties.is_empty() || items.description.is_some());
    !description_of(node).trim().is_empty()
        || node.choices().is_some()
        || !node.properties.is_empty()
        || has_explained_items
        || node.in_place().any(is_explained)
}

/// A vague name is not enough by itself, because "data" is also Portuguese for a date.
fn is_vague(parameter: &Property) -> bool {
    let node = &parameter.node;
    VAGUE_NOUNS.contains(&parameter.name.as_str())
        && prose::content_words(description_of(node)).len() < 3
        && node.constraints.is_empty()
        && node.properties.is_empty()
}

fn is_untyped(node: &Node) -> bool {
    node.types == Types::ANY
        && node.reference.is_none()
        && node.choices().is_none()
        && node.in_place().next().is_none()
        && node.delegated.is_none()
        // A value that may be anything has no type to give.
        && !prose::has_any(description_of(node), &["any", "qualquer"])
}

/// The choices that the description lists for a string, or for an array's strings, if the schema
/// takes any string.
fn unenforced_choices(node: &Node) -> Option<Vec<String>> {
    let value = if node.types == Types::ARRAY {
        node.items.as_deref()?
    } else {
        node
    };
    // A value without a type has a rule of its own.
    if !is_free_text(value) || value.types == Types::ANY {
        return None;
    }
    prose_enum::listed_choices(node.description.as_deref()?)
}
