//! Rewrites a pattern from a looser engine, such as JavaScript's without the `u` flag or Python's,
//! into one that means the same and that ours takes.

use std::iter::Peekable;
use std::str::Chars;

/// What a backslash must stay before.
const SYNTAX: &str = r"^$\.*+?()[]{}|/";

/// `source` in the strict syntax of ECMA-262.
pub(super) fn respell(source: &str) -> String {
    let mut strict = String::new();
    let mut rest = source;
    let mut is_in_a_class = false;
    let mut is_after_a_set = false;
    while let Some(first) = rest.chars().next() {
        let (length, text) = match first {
            '\\' => escape(rest, is_in_a_class),
            '[' if !is_in_a_class && rest.starts_with("[^]") => (3, r"[\s\S]".to_owned()),
            '[' if !is_in_a_class => {
                is_in_a_class = true;
                (1, "[".to_owned())
            }
            ']' if is_in_a_class => {
                is_in_a_class = false;
                (1, "]".to_owned())
            }
            // A set such as `\w` cannot be one end of a range.
            '-' if is_in_a_class && (is_after_a_set || starts_with_a_set(&rest[1..])) => {
                (1, r"\-".to_owned())
            }
            '{' if !is_in_a_class && let Some(length) = count_length(rest) => {
                (length, rest[..length].to_owned())
            }
            '{' | '}' if is_in_a_class => (1, first.to_string()),
            '[' | ']' | '{' | '}' => (1, format!(r"\{first}")),
            _ => (first.len_utf8(), first.to_string()),
        };
        is_after_a_set = starts_with_a_set(rest);
        strict += &text;
        rest = &rest[length..];
    }
    strict
}

/// The length of the escape that `text` starts with, and how to write it.
fn escape(text: &str, is_in_a_class: bool) -> (usize, String) {
    let Some(escaped) = text[1..].chars().next() else {
        return (1, text.to_owned());
    };
    let length = 1 + escaped.len_utf8();
    match escaped {
        'A' if !is_in_a_class => (length, "^".to_owned()),
        'Z' | 'z' if !is_in_a_class => (length, "$".to_owned()),
        'u' if let Some(pair) = surrogate_pair(text) => (12, pair.to_string()),
        'p' | 'P' | 'u' | 'x' if text[length..].starts_with('{') => {
            let length = text.find('}').map_or(text.len(), |end| end + 1);
            (length, text[..length].to_owned())
        }
        '-' | '&' | '~' if is_in_a_class => (length, format!(r"\x{:02X}", u32::from(escaped))),
        _ if escaped.is_ascii_alphanumeric() || SYNTAX.contains(escaped) => {
            (length, text[..length].to_owned())
        }
        _ => (length, escaped.to_string()),
    }
}

/// The character in an escape such as `\uD800\uDC00`.
fn surrogate_pair(text: &str) -> Option<char> {
    let unit = |at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix(r"\u")?, 16).ok();
    let character = char::decode_utf16([unit(0)?, unit(6)?]).next()?.ok()?;
    (character.len_utf16() == 2).then_some(character)
}

fn starts_with_a_set(text: &str) -> bool {
    let escaped = text.strip_prefix('\\');
    escaped.is_some_and(|rest| rest.starts_with(['d', 'D', 'w', 'W', 's', 'S', 'p', 'P']))
}

/// The length of the count that `text` starts with. `{1, 2}` and `{,2}` are included, although
/// engines disagree on them, so that they are refused.
fn count_length(text: &str) -> Option<usize> {
    let end = 1 + text[1..].find(|c: char| !matches!(c, '0'..='9' | ',' | ' '))?;
    let is_a_count =
        text[end..].starts_with('}') && text[..end].contains(|c: char| c.is_ascii_digit());
    is_a_count.then_some(end + 1)
}

/// A pattern whose count has become a pair of bounds on the length.
pub(super) struct Uncounted {
    pub pattern: String,
    pub min_length: usize,
    pub max_length: usize,
}

/// For a pattern like `^[\p{L}\p{N}]{1,256}$`, which would compile to a copy of the class for each
/// character. It may start with one look-ahead. `strict` is from [`respell`].
pub(super) fn uncounted(strict: &str) -> Option<Uncounted> {
    let (start, count) = strict
        .strip_prefix('^')?
        .strip_suffix("}$")?
        .rsplit_once('{')?;
    let (min, max) = count.split_once(',').unwrap_or((count, count));
    let mut characters = start.chars().peekable();
    if start.starts_with("(?!") || start.starts_with("(?=") {
        skip_past(&mut characters, ')', "([")?;
    }
    match characters.next()? {
        '[' => skip_past(&mut characters, ']', "")?,
        '\\' if characters.next_if(|c| matches!(c, 'p' | 'P')).is_some() => {
            skip_past(&mut characters, '}', "")?
        }
        '\\' => _ = characters.next_if(|c| "dDwWsS".contains(*c))?,
        '.' => {}
        _ => return None,
    }
    characters.next().is_none().then_some(Uncounted {
        pattern: format!("^{start}*$"),
        min_length: min.parse().ok()?,
        max_length: max.parse().ok()?,
    })
}

/// Gives up at any of `nested` but the first character, since that could hide `end`.
fn skip_past(characters: &mut Peekable<Chars<'_>>, end: char, nested: &str) -> Option<()> {
    characters.next_if(|c| nested.contains(*c));
    loop {
        match characters.next()? {
            '\\' => _ = characters.next(),
            found if found == end => return Some(()),
            found if nested.contains(found) => return None,
            _ => {}
        }
    }
}
