//! Picks out the words of a sentence that could be a tool's name.

use std::collections::HashSet;

use super::phrases::{CALL, NOT_A_TOOL, TOOL_VERBS};

/// A word that could be a tool's name, and what stands round it.
pub(super) struct Mention<'t> {
    pub name: &'t str,
    /// Whether it is in backticks or quotes, or has parentheses after it.
    is_marked: bool,
    word_before: String,
    word_after: String,
}

impl Mention<'_> {
    /// Whether it is more than the ordinary word: `search` may be just that, `search_code` is not.
    pub(super) fn is_code(&self) -> bool {
        self.is_marked
            || self.is_called_a_tool()
            || self.name.contains(['_', '-'])
            || self.name.chars().skip(1).any(char::is_uppercase)
            || matches!(self.word_before.as_str(), "call" | "chame")
    }

    /// Whether it must be a tool's name even if no tool has it. This asks more than `is_code`,
    /// because descriptions also name constants, files and commands.
    ///
    /// `first_words` are those that the names in the catalog start with.
    pub(super) fn is_meant_as_a_tool(&self, first_words: &HashSet<&str>) -> bool {
        let Some((first_word, _)) = self.name.trim_matches('_').split_once('_') else {
            return false;
        };
        if !self.name.contains(char::is_lowercase) || NOT_A_TOOL.contains(&&*self.word_after) {
            return false;
        }
        let is_named_like_a_tool =
            TOOL_VERBS.contains(&first_word) || first_words.contains(first_word);
        self.word_after == "tool"
            || (is_named_like_a_tool && (self.is_called_a_tool() || self.follows_a_call()))
    }

    fn is_called_a_tool(&self) -> bool {
        self.word_after == "tool" || matches!(self.word_before.as_str(), "tool" | "ferramenta")
    }

    fn follows_a_call(&self) -> bool {
        CALL.contains(&self.word_before.as_str())
    }
}

pub(super) fn mentions(sentence: &str) -> Vec<Mention<'_>> {
    let tokens: Vec<&str> = sentence.split_whitespace().collect();
    let mut mentions = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        if is_part_of_something(token) {
            continue;
        }
        let is_marked = token.contains(['`', '"'])
            || token.starts_with('\'')
            || token.trim_start_matches('(').contains('(');
        let before = tokens[..index].last().copied().unwrap_or_default();
        let after = tokens.get(index + 1).copied().unwrap_or_default();
        // One token can hold several names, as in `get_order/list_orders`.
        for name in token.split(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '-')) {
            if !name.is_empty() {
                mentions.push(Mention {
                    name,
                    is_marked,
                    word_before: bare_word(before),
                    word_after: bare_word(after),
                });
            }
        }
    }
    mentions
}

/// Whether `token` is a URL, a file's name, a member of something or an assignment.
fn is_part_of_something(token: &str) -> bool {
    let before_arguments = token
        .trim_start_matches('(')
        .split('(')
        .next()
        .unwrap_or_default();
    let inner = before_arguments.trim_matches(|c: char| !c.is_alphanumeric());
    token.contains("://") || inner.contains(['.', '='])
}

/// The token in lower case, without the punctuation round it.
fn bare_word(token: &str) -> String {
    token
        .trim_matches(|c: char| !c.is_alphanumeric())
        .to_lowercase()
}
