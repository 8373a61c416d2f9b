//! Recognises a description that lists every value of a parameter.

use super::phrases::{CHOICES, EXAMPLE, IDENTIFIERS};
use super::prose;

const QUOTES: [char; 3] = ['\'', '"', '`'];
/// Signs that other values are taken too, or several in one string.
const NOT_ONE_CHOICE: &[&str] = &["or one of", "or any", "separated", "separados", "ou um de"];

/// The values of the first sentence like "Must be 'open' or 'closed'." or "One of: open, closed".
pub(super) fn listed_choices(description: &str) -> Option<Vec<String>> {
    for (index, sentence) in prose::sentences(description).iter().enumerate() {
        // An aside in a later sentence is seldom about the value itself.
        let is_an_aside = index > 0 && sentence.text.trim_end_matches('.').ends_with(')');
        if !is_an_aside && let Some(choices) = choices_in(&sentence.text) {
            return Some(choices);
        }
    }
    None
}

fn choices_in(sentence: &str) -> Option<Vec<String>> {
    if prose::has_any(sentence, EXAMPLE) || prose::has_any(sentence, NOT_ONE_CHOICE) {
        return None;
    }
    // Folding only ASCII keeps every position, so the values can be shown as they were written.
    let folded = sentence.to_ascii_lowercase();
    let after_cue = end_of_last_cue(&folded);
    // The list starts after whichever comes later. `None` is less than any position.
    let start = after_cue.max(start_of_alternatives(&folded))?;
    let items = split_items(&sentence[start..]);

    let is_a_list = match items.len() {
        0 | 1 => false,
        // "Owner (user or organization)" names two kinds of value, not two values.
        2 => after_cue.is_some() || items.iter().all(|item| is_quoted(item)),
        _ => true,
    };
    let names_kinds = items
        .iter()
        .any(|item| IDENTIFIERS.contains(&item.to_lowercase().as_str()));
    if !is_a_list || names_kinds || !items.iter().all(|item| is_value(item)) {
        return None;
    }
    Some(items)
}

/// Where the last phrase like "one of" ends.
fn end_of_last_cue(sentence: &str) -> Option<usize> {
    CHOICES
        .iter()
        .filter_map(|cue| Some(sentence.rfind(cue)? + cue.len()))
        .max()
}

/// Where the text after the last colon or opening parenthesis starts, in a sentence with an "or".
fn start_of_alternatives(sentence: &str) -> Option<usize> {
    if !sentence.contains(" or ") && !sentence.contains(" ou ") {
        return None;
    }
    Some(sentence.rfind([':', '('])? + 1)
}

fn split_items(text: &str) -> Vec<String> {
    let with_commas = text
        .replace(" or ", ",")
        .replace(" ou ", ",")
        .replace('|', ",");
    with_commas
        .split(',')
        .map(|item| item.trim_matches([' ', ':', '.', ')']))
        .filter(|item| !item.is_empty())
        .map(str::to_owned)
        .collect()
}

fn is_quoted(item: &str) -> bool {
    item.starts_with(QUOTES) && item.ends_with(QUOTES)
}

/// Several words without quotes are more likely an explanation than a value.
fn is_value(item: &str) -> bool {
    is_quoted(item)
        || item
            .chars()
            .all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'))
}
