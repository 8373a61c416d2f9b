//! Finds the sentences of a system prompt that belong in a tool's description.

use super::finding::Findings;
use super::mention::mentions;
use super::prose;
use super::rules::PROMPT_RULE;
use crate::catalog::{Tool, Tools};
use crate::util::text::shorten;

pub(super) fn lint(prompt: &str, tools: &Tools, findings: &mut Findings) {
    for sentence in prose::sentences(prompt) {
        if let Some(tool) = home_of(&sentence.text, tools) {
            let place = format!("line {}", sentence.line);
            let message = format!("\"{}\" belongs in this tool", shorten(&sentence.text, 200));
            findings.add_at(PROMPT_RULE, tool.name(), &place, message);
        }
    }
}

/// The signs that a sentence holds a tool back. An earlier field outweighs the later ones.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct HeldBack {
    follows_before: bool,
    is_destructive: bool,
    has_effects: bool,
}

/// The tool that `sentence` belongs in. Of several, that is the one that it holds back.
fn home_of<'t>(sentence: &str, tools: &'t Tools) -> Option<&'t Tool> {
    let mut named: Vec<&Tool> = Vec::new();
    for mention in mentions(sentence) {
        if mention.is_code()
            && let Some(entry) = tools.get(mention.name)
        {
            named.push(&entry.tool);
        }
    }
    let clause = clause_after_before(sentence);
    // `max_by_key` gives the last of equals, and the first one named should win.
    named.into_iter().rev().max_by_key(|tool| HeldBack {
        follows_before: clause.contains(tool.name()),
        is_destructive: tool.is_marked_destructive(),
        has_effects: !tool.is_read_only(),
    })
}

/// The lower-case words from "before" to the next comma, or nothing if there is no "before".
fn clause_after_before(sentence: &str) -> String {
    let lower = sentence.to_lowercase();
    for cue in ["before ", "antes de "] {
        if let Some((_, rest)) = lower.split_once(cue) {
            return rest.split(',').next().unwrap_or_default().to_owned();
        }
    }
    String::new()
}
