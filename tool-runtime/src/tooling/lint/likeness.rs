//! Finds pairs of tools that a model could take for each other.

use std::collections::{BTreeSet, HashSet};

use super::finding::Findings;
use super::own_words::without_rules;
use super::phrases::{EMPTY_ADJECTIVES, FILLER, GETS, WHEN_NOT};
use super::prose;
use super::rules::{MISSING_WHEN_NOT, TOO_ALIKE};
use crate::catalog::{Tool, Tools};
use crate::util::text::shorten;

/// Each tool is compared with at most this many that follow it, which keeps a huge file quick.
const MAX_NEIGHBOURS: usize = 256;
/// From this similarity on, two variants of one name need a word on which to use.
const CLOSE: f64 = 0.6;

/// The names of the pairs that were dealt with, so that a pair in two roles is reported once.
pub(super) type Compared<'t> = HashSet<(&'t str, &'t str)>;

/// Reports, for each tool, the first later tool that it is too much like.
pub(super) fn lint<'t>(tools: &'t Tools, compared: &mut Compared<'t>, findings: &mut Findings) {
    let profiles: Vec<Profile<'t>> = tools.iter().map(Profile::of).collect();
    for (index, a) in profiles.iter().enumerate() {
        for b in profiles[index + 1..].iter().take(MAX_NEIGHBOURS) {
            let say_the_same = !a.sense.is_empty() && a.sense == b.sense;
            if !say_the_same && !are_close_variants(a, b) {
                continue;
            }
            let name = a.tool.name();
            let other = b.tool.name();
            let is_new_pair = compared.insert((name, other));
            if !is_new_pair || is_told_apart(a.tool, b.tool) || is_told_apart(b.tool, a.tool) {
                continue;
            }
            if say_the_same {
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
    /// The description's words in order. One word of difference can be all that a model needs.
    sense: Vec<String>,
}

impl<'t> Profile<'t> {
    fn of(tool: &'t Tool) -> Self {
        let description = shorten(tool.description(), 2000);
        let own_words = without_rules(&description, tool);
        Self {
            tool,
            name_words: prose::content_words(tool.name()),
            description_words: prose::content_words(own_words),
            sense: sense(own_words),
        }
    }
}

fn sense(description: &str) -> Vec<String> {
    let mut words = prose::words(description);
    words.retain(|word| {
        !matches!(word.as_str(), "a" | "an" | "the") && !EMPTY_ADJECTIVES.contains(&word.as_str())
    });
    for word in &mut words {
        if GETS.contains(&word.as_str()) {
            "get".clone_into(word);
        }
    }
    words
}

fn are_close_variants(a: &Profile<'_>, b: &Profile<'_>) -> bool {
    let requires_more = |one: &Tool, other: &Tool| {
        let required = &one.input.root().required;
        required
            .iter()
            .any(|name| other.input.parameter(name).is_none())
    };
    are_variants(a, b)
        && similarity(&a.description_words, &b.description_words) >= CLOSE
        && !requires_more(a.tool, b.tool)
        && !requires_more(b.tool, a.tool)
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
    one_includes_the_other
        && a.name_words != b.name_words
        && ActionAndObject::of(a.tool) == ActionAndObject::of(b.tool)
}

/// A name's action and its object: `get` and `release` for `get_release_by_tag`.
#[derive(PartialEq)]
struct ActionAndObject {
    action: Option<String>,
    object: Option<String>,
}

impl ActionAndObject {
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
