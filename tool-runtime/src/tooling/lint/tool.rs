//! Applies the rules about one tool's name, description and effects.

use super::finding::Findings;
use super::phrases::{RETURNS, VAGUE_NOUNS, VAGUE_VERBS, WHEN};
use super::prose;
use super::rules::{
    LONG_DESCRIPTION, MISSING_RETURNS, MISSING_WHEN, UNGUARDED_DESTRUCTIVE, VAGUE_DESCRIPTION,
    VAGUE_NAME,
};
use crate::catalog::Tool;
use crate::catalog::describe::without_rules;
use crate::guard::Kind;
use crate::text::quote;

pub(super) fn lint(tool: &Tool, max_description: usize, findings: &mut Findings) {
    let name = tool.name();
    if prose::content_words(name).iter().all(|word| is_vague(word)) {
        findings.add(
            VAGUE_NAME,
            name,
            "the name says nothing of what the tool does",
        );
    }

    lint_description(tool, findings);

    let length = tool.description().chars().count();
    if length > max_description {
        let message = format!("it has {length} characters, and the budget is {max_description}");
        findings.add(LONG_DESCRIPTION, name, message);
    }

    if tool.is_marked_destructive() && is_unguarded(tool) {
        findings.add(
            UNGUARDED_DESTRUCTIVE,
            name,
            "it is destructive and has no guard",
        );
    }
}

fn lint_description(tool: &Tool, findings: &mut Findings) {
    let name = tool.name();
    let description = tool.description();
    let own_words = without_rules(description);

    if adds_nothing_to(name, own_words) {
        let message = if description.is_empty() {
            "it has no description".to_owned()
        } else {
            format!("all it says is {}", quote(own_words))
        };
        findings.add(VAGUE_DESCRIPTION, name, message);
        // It must be written anew, so a list of what else it lacks would be noise.
        return;
    }
    if tool.is_marked_destructive() && !prose::has_any(own_words, WHEN) {
        let message = "it is destructive and does not say when to use it";
        findings.add(MISSING_WHEN, name, message);
    }
    if tool.is_read_only() && tool.output.is_none() && !says_what_comes_back(own_words) {
        let message =
            "it is read-only, and neither the description nor a schema says what comes back";
        findings.add(MISSING_RETURNS, name, message);
    }
}

/// Whether the description has no telling word beyond the name, or only one and is very short.
fn adds_nothing_to(name: &str, description: &str) -> bool {
    let name_words = prose::content_words(name);
    let words = prose::content_words(description);
    let new_words = words
        .difference(&name_words)
        .filter(|word| !is_vague(word))
        .count();
    new_words == 0 || (new_words == 1 && words.len() <= 3)
}

/// `word` has lost its final `s`, so the listed words must lose theirs.
fn is_vague(word: &str) -> bool {
    VAGUE_VERBS
        .iter()
        .chain(VAGUE_NOUNS)
        .any(|vague| vague.trim_end_matches('s') == word)
}

fn says_what_comes_back(description: &str) -> bool {
    prose::content_words(description)
        .iter()
        .any(|word| RETURNS.iter().any(|stem| word.starts_with(stem)))
}

fn is_unguarded(tool: &Tool) -> bool {
    tool.known_guards()
        .is_some_and(|guards| !guards.kinds().any(Kind::can_refuse))
}
