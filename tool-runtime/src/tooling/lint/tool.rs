//! The rules about one tool's name, description and effects.

use super::phrases::{self, RETURNS, VAGUE_NOUNS, VAGUE_VERBS, WHEN};
use super::rules::{
    LONG_DESCRIPTION, MISSING_RETURNS, MISSING_WHEN, UNGUARDED_DESTRUCTIVE, VAGUE_DESCRIPTION,
    VAGUE_NAME,
};
use super::{Findings, Lint};
use crate::catalog::Tool;
use crate::text::quote;

pub(super) fn check(tool: &Tool, lint: &Lint, findings: &mut Findings) {
    let (name, description) = (tool.name(), tool.description());
    let is_vague = |word: &String| {
        VAGUE_VERBS
            .iter()
            .chain(VAGUE_NOUNS)
            .any(|vague| vague.trim_end_matches('s') == word)
    };
    let name_words = phrases::content(name);
    if name_words.iter().all(is_vague) {
        findings.add(
            VAGUE_NAME,
            name,
            "",
            "the name says nothing of what the tool does",
        );
    }

    let own_words = description.split("\n\nRules:\n").next().unwrap_or_default();
    let said = phrases::content(own_words);
    let news = said
        .iter()
        .filter(|word| !name_words.contains(*word) && !is_vague(word))
        .count();
    let is_vague = news == 0 || (news == 1 && said.len() <= 3);
    if is_vague {
        findings.add(
            VAGUE_DESCRIPTION,
            name,
            "",
            if description.is_empty() {
                "it has no description".to_owned()
            } else {
                format!("all it says is {}", quote(own_words))
            },
        );
    }
    let length = description.chars().count();
    if length > lint.max_description {
        findings.add(
            LONG_DESCRIPTION,
            name,
            "",
            format!(
                "it has {length} characters, and the budget is {}",
                lint.max_description
            ),
        );
    }

    if tool.is_destructive() && !is_vague && !phrases::has_any(own_words, WHEN) {
        findings.add(
            MISSING_WHEN,
            name,
            "",
            "it is destructive and does not say when to use it",
        );
    }
    let says_what_comes_back = said
        .iter()
        .any(|word| RETURNS.iter().any(|stem| word.starts_with(stem)));
    if tool.is_read_only() && tool.output.is_none() && !is_vague && !says_what_comes_back {
        findings.add(
            MISSING_RETURNS,
            name,
            "",
            "it is read-only, and neither the description nor a schema says what comes back",
        );
    }
    let is_unguarded = tool.known_guards().is_some_and(|guards| {
        guards.requires.is_empty()
            && guards.rules.is_empty()
            && guards.approval.is_none()
            && guards.max_calls.is_none()
    });
    if tool.is_destructive() && is_unguarded {
        findings.add(
            UNGUARDED_DESTRUCTIVE,
            name,
            "",
            "it is destructive and has no guard",
        );
    }
}
