//! Turns rustdoc's intra-doc links into plain names. Links to the web stay as they are.

/// A piece cut off the start of a line.
struct Piece<'a> {
    /// What the model reads for the piece.
    text: &'a str,
    /// The line after the piece.
    rest: &'a str,
}

/// `line` as rustdoc shows it: without its escapes, and with each intra-doc link replaced by its
/// label or its item's name. `defined` has the labels that the comment defines.
pub(crate) fn unlink(line: &str, defined: &[&str]) -> String {
    let mut plain = String::new();
    let mut rest = line;
    while let Some(start) = rest.find(['[', '`', '\\']) {
        plain.push_str(&rest[..start]);
        rest = &rest[start..];
        // The brackets in `items[i]` and `grid[0][j]` are no links.
        let is_index = plain.ends_with(|c: char| c.is_alphanumeric() || c == ']');
        let piece = match link(rest, defined) {
            Some(link) if !is_index => link,
            _ => escape(rest).unwrap_or_else(|| verbatim(rest)),
        };
        plain.push_str(piece.text);
        rest = piece.rest;
    }
    plain.push_str(rest);
    plain
}

/// `line` with backticks inside each `[word]` that names an item, which makes it a sure link.
pub fn link_items(line: &str, is_an_item: impl Fn(&str) -> bool) -> String {
    let mut linked = String::new();
    let mut rest = line;
    while let Some(start) = rest.find(['[', '`']) {
        linked.push_str(&rest[..start]);
        rest = &rest[start..];
        let is_apart = !linked.ends_with(|c: char| c.is_alphanumeric() || c == '\\');
        match enclosed(rest, '[', ']') {
            Some(word)
                if is_apart && is_an_item(word.text) && !word.rest.starts_with(['(', '[', ':']) =>
            {
                linked += &format!("[`{}`]", word.text);
                rest = word.rest;
            }
            _ => {
                let piece = verbatim(rest);
                linked.push_str(piece.text);
                rest = piece.rest;
            }
        }
    }
    linked + rest
}

/// The label, if `line` defines where an intra-doc link leads, as `[label]: crate::Item` does.
pub(crate) fn defined_label(line: &str) -> Option<&str> {
    let (label, target) = line.trim().strip_prefix('[')?.split_once("]: ")?;
    item_name(target).map(|_| label)
}

/// The intra-doc link at the start of `text`: `[Item]`, `[label](Item)` or `[label][Item]`.
fn link<'a>(text: &'a str, defined: &[&str]) -> Option<Piece<'a>> {
    let label = enclosed(text, '[', ']')?;
    let leads_somewhere = |target: &str| defined.contains(&target) || is_surely_an_item(target);
    let with_its_label = |rest| Piece {
        text: label.text.trim_matches('`'),
        rest,
    };
    if let Some(target) = enclosed(label.rest, '(', ')') {
        return item_name(target.text).map(|_| with_its_label(target.rest));
    }
    if let Some(target) = enclosed(label.rest, '[', ']') {
        return leads_somewhere(target.text).then(|| with_its_label(target.rest));
    }
    leads_somewhere(label.text).then(|| Piece {
        text: item_name(label.text).unwrap_or(label.text),
        rest: label.rest,
    })
}

/// Rustdoc keeps the brackets of `[draft]` unless an item has that name, which a macro cannot know.
/// So a link must look like code.
fn is_surely_an_item(target: &str) -> bool {
    let mut neighbours = target.chars().zip(target.chars().skip(1));
    let is_camel_case = target.starts_with(char::is_uppercase)
        && neighbours.any(|(first, second)| first.is_lowercase() && second.is_uppercase());
    item_name(target).is_some() && (is_camel_case || target.contains(['`', ':', '(', '@']))
}

/// The punctuation mark after the backslash at the start of `text`.
fn escape(text: &str) -> Option<Piece<'_>> {
    let (text, rest) = text.strip_prefix('\\')?.split_at_checked(1)?;
    text.starts_with(|c: char| c.is_ascii_punctuation())
        .then_some(Piece { text, rest })
}

/// What stands between `open`, at the start of `text`, and the next `close`.
fn enclosed(text: &str, open: char, close: char) -> Option<Piece<'_>> {
    let (text, rest) = text.strip_prefix(open)?.split_once(close)?;
    Some(Piece { text, rest })
}

/// A whole code span, since brackets in one are no links, or else the lone character.
fn verbatim(text: &str) -> Piece<'_> {
    let length = match enclosed(text, '`', '`') {
        Some(code) => text.len() - code.rest.len(),
        None => 1,
    };
    let (text, rest) = text.split_at(length);
    Piece { text, rest }
}

/// The last segment of a Rust path as rustdoc's links write it, such as `fn@orders::find()`.
fn item_name(target: &str) -> Option<&str> {
    let mut path = target.trim_matches('`');
    if let Some((_disambiguator, rest)) = path.rsplit_once('@') {
        path = rest;
    }
    let path = path.trim_end_matches("()").trim_end_matches('!');
    if !path.split("::").all(is_identifier) {
        return None;
    }
    path.rsplit("::").next()
}

fn is_identifier(word: &str) -> bool {
    word.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && word.chars().all(|c| c.is_alphanumeric() || c == '_')
}
