//! Finds pairs of tools that a model could take for each other.

use std::collections::{BTreeSet, HashSet};

use super::finding::Findings;
use super::phrases::{FILLER, WHEN_NOT};
use super::prose;
use super::rules::{MISSING_WHEN_NOT, TOO_ALIKE};
use crate::catalog::describe::without_rules;
use crate::catalog::{Tool, Tools};
use crate::text::shorten;

/// Each tool is compared with at most this many that follow it, which keeps a huge file quick.
const MAX_NEIGHBOURS: usize = 256;
/// From this similarity on, two descriptions say nearly the same.
const NEARLY_THE_SAME: f64 = 0.8;
/// From this similarity on, two variants of one name need a word on which to use.
const CLOSE: f64 = 0.6;

/// The names of the pairs that were dealt with, so that a pair in two roles is reported once.
pub(super) type Compared<'t> = HashSet<(&'t str, &'t str)>;

/// Reports, for each tool, the first later tool that it is too much like.
pub(super) fn lint<'t>(tools: &'t Tools, compared: &mut Compared<'t>, findings: &mut Findings) {
    let profiles: Vec<Profile<'t>> = tools.iter().map(Profile::of).collect();
    for (index, a) in profiles.iter().enumerate() {
        for b in profiles[index + 1..].iter().take(MAX_NEIGHBOURS) {
            let score = similarity(&a.description_words, &b.description_words);
            let is_alike = score >= NEARLY_THE_SAME || (score >= CLOSE && are_variants(a, b));
            if !is_alike {
                continue;
            }
            // What sets the names apart, if the descriptions say it too, sets the tools apart.
            if a.repeats_its_difference_from(b) && b.repeats_its_difference_from(a) {
                continue;
            }
            let name = a.tool.name();
            let other = b.tool.name();
            let is_new_pair = compared.insert((name, other));
            if !is_new_pair || is_told_apart(a.tool, b.tool) || is_told_apart(b.tool, a.tool) {
                continue;
            }
            if score >= NEARLY_THE_SAME {
                let message = format!("its description is nearly that of `{other}`");
                findings.add(TOO_ALIKE, name, message);
            } else {
                let message = format!("nothing says when to use `{other}` instead");
                findings.add(MISSING_WHEN_NOT, name, message);
            }
            break;
        }
    }
}

/// A tool with the words that carry meaning, which are worked out once for all its pairs.
struct Profile<'t> {
    tool: &'t Tool,
    name_words: BTreeSet<String>,
    description_words: BTreeSet<String>,
}

impl<'t> Profile<'t> {
    fn of(tool: &'t Tool) -> Self {
        let description = shorten(tool.description(), 2000);
        let own_words = without_rules(&description);
        Self {
            tool,
            name_words: prose::content_words(tool.name()),
            description_words: prose::content_words(own_words),
        }
    }

    /// Whether a word that only this tool's name has is also only in this tool's description.
    fn repeats_its_difference_from(&self, other: &Self) -> bool {
        self.name_words.difference(&other.name_words).any(|word| {
            self.description_words.contains(word) && !other.description_words.contains(word)
        })
    }
}

/// The share of all the words that both sets have, which is Jaccard's index.
fn similarity(a: &BTreeSet<String>, b: &BTreeSet<String>) -> f64 {
    let shared = a.intersection(b).count();
    let total = a.len() + b.len() - shared;
    shared as f64 / total.max(1) as f64
}

/// Whether one name only narrows the other, as `get_latest_release` narrows `get_release`.
fn are_variants(a: &Profile<'_>, b: &Profile<'_>) -> bool {
    let one_includes_the_other =
        a.name_words.is_subset(&b.name_words) || b.name_words.is_subset(&a.name_words);
    one_includes_the_other && Job::of(a.tool) == Job::of(b.tool)
}

/// A name's action and its object: `get` and `release` for `get_release_by_tag`.
#[derive(PartialEq)]
struct Job {
    action: Option<String>,
    object: Option<String>,
}

impl Job {
    fn of(tool: &Tool) -> Self {
        let mut words = prose::words(tool.name())
            .into_iter()
            .take_while(|word| !FILLER.contains(&word.as_str()));
        let action = words.next();
        let object = words.last();
        Self { action, object }
    }
}

/// Whether `tool` gives a model some way to choose between it and `other`.
fn is_told_apart(tool: &Tool, other: &Tool) -> bool {
    needs_other_input(tool, other)
        || tool.description().contains(other.name())
        || prose::has_any(tool.description(), WHEN_NOT)
}

/// Whether both have required parameters, and `other` declares none of those of `tool`.
fn needs_other_input(tool: &Tool, other: &Tool) -> bool {
    let required = &tool.input.root().required;
    let other_input = other.input.root();
    !required.is_empty()
        && !other_input.required.is_empty()
        && required
            .iter()
            .all(|name| other_input.property(name).is_none())
}
