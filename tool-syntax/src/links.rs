//! Turns rustdoc's intra-doc links into plain names. Links to the web stay as they are.

/// A piece cut off the start of a line.
struct Piece<'a> {
    /// What the model reads for the piece.
    text: &'a str,
    /// The line after the piece.
    rest: &'a str,
}

/// `line` with each intra-doc link replaced by its label or its item's name.
pub(crate) fn unlink(line: &str) -> String {
    let mut plain = String::new();
    let mut rest = line;
    while let Some(start) = rest.find(['[', '`']) {
        plain.push_str(&rest[..start]);
        rest = &rest[start..];
        // The brackets in `items[i]` and `grid[0][j]` are no links.
        let is_index = plain.ends_with(|c: char| c.is_alphanumeric() || c == ']');
        let piece = match link(rest) {
            Some(link) if !is_index => link,
            _ => verbatim(rest),
        };
        plain.push_str(piece.text);
        rest = piece.rest;
    }
    plain.push_str(rest);
    plain
}

/// Whether `line` defines where an intra-doc link leads, as `[label]: crate::Item` does.
pub(crate) fn is_link_definition(line: &str) -> bool {
    let Some((label, target)) = line.split_once("]: ") else {
        return false;
    };
    label.starts_with('[') && item_name(target).is_some()
}

/// The intra-doc link at the start of `text`: `[Item]`, `[label](Item)` or `[label][Item]`.
fn link(text: &str) -> Option<Piece<'_>> {
    let label = enclosed(text, '[', ']')?;
    let target = enclosed(label.rest, '(', ')').or_else(|| enclosed(label.rest, '[', ']'));
    match target {
        Some(target) if item_name(target.text).is_some() => Some(Piece {
            text: label.text.trim_matches('`'),
            rest: target.rest,
        }),
        Some(_) => None,
        None => Some(Piece {
            text: item_name(label.text)?,
            rest: label.rest,
        }),
    }
}

/// What stands between `open`, at the start of `text`, and the next `close`.
fn enclosed(text: &str, open: char, close: char) -> Option<Piece<'_>> {
    let (text, rest) = text.strip_prefix(open)?.split_once(close)?;
    Some(Piece { text, rest })
}

/// A whole code span, since brackets in one are no links, or else the lone `[` or backtick.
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
