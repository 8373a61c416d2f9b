//! Finds why text is not JSON. A parser says what it expected, which is seldom what to change.

/// A common way in which models miswrite JSON.
#[derive(Clone, Copy)]
pub(crate) enum Mistake {
    /// A key or a string is in other quotes than double ones, or in none.
    Quotes,
    TrailingComma,
    MissingComma,
    MissingColon,
    /// A string ends at a quote that was meant to be part of it.
    QuoteInString,
    Backslash,
    /// As in `\'`.
    EscapedApostrophe,
    ControlCharacter,
    /// `True`, `None` or the like.
    Literal,
    /// `NaN`, `007`, `.5` or the like.
    Number,
    DecimalComma,
    Comment,
    /// A bracket closes what a brace opened, or the other way round.
    Bracket,
}

#[derive(Clone, Copy, PartialEq)]
enum Token {
    /// The start of the text, or an opening bracket.
    Opening,
    Colon,
    Comma,
    Key,
    String,
    /// Any other value.
    Value,
}

/// The first mistake in `text`, if it is of a known kind.
pub(crate) fn first_mistake(text: &str) -> Option<Mistake> {
    let mut closers: Vec<char> = Vec::new();
    let mut previous = Token::Opening;
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let mut after = &rest[first.len_utf8()..];
        let follows_a_value = matches!(previous, Token::String | Token::Value);
        let is_in_an_object = closers.last() == Some(&'}');
        previous = match first {
            ']' | '}' if previous == Token::Comma => return Some(Mistake::TrailingComma),
            ']' | '}' if closers.pop()? != first => return Some(Mistake::Bracket),
            ']' | '}' if closers.is_empty() => return None,
            ']' | '}' => Token::Value,
            ',' => Token::Comma,
            ':' => Token::Colon,
            _ if previous == Token::Key => return Some(Mistake::MissingColon),
            '/' | '#' if previous != Token::String || after.starts_with(['/', '*', ' ']) => {
                return Some(Mistake::Comment);
            }
            '"' | '{' | '['
                if follows_a_value && !rest.starts_with("\",") && !rest.starts_with("\"}") =>
            {
                return Some(Mistake::MissingComma);
            }
            _ if previous == Token::String => return Some(Mistake::QuoteInString),
            _ if follows_a_value => return Some(Mistake::MissingComma),
            '{' | '[' => {
                closers.push(if first == '{' { '}' } else { ']' });
                Token::Opening
            }
            '"' => {
                match after_a_string(after) {
                    Ok(tail) => after = tail,
                    Err(mistake) => return mistake,
                }
                if is_in_an_object && previous != Token::Colon {
                    Token::Key
                } else {
                    Token::String
                }
            }
            _ => {
                let end = rest.find(|c: char| c.is_whitespace() || ",:]}".contains(c));
                let (word, tail) = rest.split_at(end.unwrap_or(rest.len()));
                if let Some(mistake) = in_a_word(word, tail, is_in_an_object) {
                    return Some(mistake);
                }
                after = tail;
                Token::Value
            }
        };
        rest = after.trim_start();
    }
    None
}

/// `text` follows an opening quote. The error is `None` if the string has no end.
fn after_a_string(text: &str) -> Result<&str, Option<Mistake>> {
    let mut rest = text;
    loop {
        let special = rest
            .find(|c: char| matches!(c, '"' | '\\' | '\0'..' '))
            .ok_or(None)?;
        let after = &rest[special + 1..];
        let is_hex = |digits: &[u8]| digits.iter().all(u8::is_ascii_hexdigit);
        match (rest.as_bytes()[special], after.as_bytes()) {
            (b'"', _) => return Ok(after),
            (b'\\', [b'u', tail @ ..]) if tail.get(..4).is_some_and(is_hex) => rest = &after[5..],
            (b'\\', [escaped, ..]) if b"\"\\/bfnrt".contains(escaped) => rest = &after[1..],
            (b'\\', [b'\'', ..]) => return Err(Some(Mistake::EscapedApostrophe)),
            (b'\\', _) => return Err(Some(Mistake::Backslash)),
            _ => return Err(Some(Mistake::ControlCharacter)),
        }
    }
}

/// `word` stands outside quotes, and `after` follows it.
fn in_a_word(word: &str, after: &str, is_in_an_object: bool) -> Option<Mistake> {
    let is_a_digit = |c: char| c.is_ascii_digit();
    if after.trim_start().starts_with(':') {
        return Some(Mistake::Quotes);
    }
    if serde_json::from_str::<serde::de::IgnoredAny>(word).is_ok() {
        let has_a_decimal_comma = is_in_an_object
            && word.ends_with(is_a_digit)
            && after
                .strip_prefix(',')
                .is_some_and(|rest| rest.starts_with(is_a_digit));
        return has_a_decimal_comma.then_some(Mistake::DecimalComma);
    }
    let lower = word.to_lowercase();
    Some(match lower.trim_start_matches(['-', '+', '.']) {
        "true" | "false" | "null" | "none" | "nil" | "undefined" => Mistake::Literal,
        "nan" | "inf" | "infinity" => Mistake::Number,
        // A date or a code without its quotes starts with a digit too.
        digits if digits.starts_with(is_a_digit) && !digits.contains(['-', '/']) => Mistake::Number,
        _ => Mistake::Quotes,
    })
}
