//! Keeps messages short, whatever the input was.

use std::borrow::Cow;
use std::fmt::{self, Display, Write};

/// The first `limit` characters of `text`, with an ellipsis if there were more.
pub(crate) fn shorten(text: &str, limit: usize) -> Cow<'_, str> {
    match (text.len() > limit)
        .then(|| text.char_indices().nth(limit))
        .flatten()
    {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// `text`, shortened, as a JSON string.
pub(crate) fn quote(text: &str) -> impl Display {
    fmt::from_fn(move |f| Quoted(&shorten(text, 60)).fmt(f))
}

/// Text, whole, as a JSON string.
pub(crate) struct Quoted<'a>(pub &'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self
            .0
            .bytes()
            .any(|byte| matches!(byte, b'"' | b'\\' | ..b' '))
        {
            return f.write_str(&serde_json::to_string(self.0).map_err(|_| fmt::Error)?);
        }
        ["\"", self.0, "\""]
            .into_iter()
            .try_for_each(|part| f.write_str(part))
    }
}

/// Like `format!`, with room for a typical message from the start.
pub(crate) fn sentence(parts: fmt::Arguments<'_>) -> String {
    let mut text = String::with_capacity(96);
    _ = text.write_fmt(parts);
    text
}

/// The items between commas, with a count in place of those beyond the first twenty.
pub(crate) fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    let mut items = items.into_iter();
    let shown: Vec<String> = items
        .by_ref()
        .take(20)
        .map(|item| item.to_string())
        .collect();
    match items.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// `1 item` or `2 items`.
pub(crate) fn count(number: usize, noun: &str) -> impl Display {
    fmt::from_fn(move |f| {
        number.fmt(f)?;
        [" ", noun, if number == 1 { "" } else { "s" }]
            .into_iter()
            .try_for_each(|part| f.write_str(part))
    })
}

/// `text` with nothing in it that a terminal would obey, or that would reorder what a person reads.
pub(crate) fn printable(text: &str) -> String {
    let is_unsafe = |c: char| {
        (c.is_control() && c != '\n')
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.chars()
        .map(|c| {
            if is_unsafe(c) {
                format!("\\u{:04x}", u32::from(c))
            } else {
                c.to_string()
            }
        })
        .collect()
}
