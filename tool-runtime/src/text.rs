//! Keeps messages short, whatever the input was.

use std::borrow::Cow;

/// The first `limit` characters of `text`, with an ellipsis if there were more.
pub(crate) fn shorten(text: &str, limit: usize) -> Cow<'_, str> {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// `text`, shortened, as a JSON string.
pub(crate) fn quote(text: &str) -> String {
    serde_json::Value::from(shorten(text, 60)).to_string()
}

/// The items between commas, with a count in place of those beyond the first twenty.
pub(crate) fn list<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    let mut items = items.into_iter();
    let shown: Vec<String> = items.by_ref().take(20).map(|item| item.as_ref().to_owned()).collect();
    match items.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// `1 item` or `2 items`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `text` with nothing in it that a terminal would obey, or that would reorder what a person reads.
pub(crate) fn printable(text: &str) -> String {
    let is_unsafe =
        |c: char| (c.is_control() && c != '\n') || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars().map(|c| if is_unsafe(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() }).collect()
}
