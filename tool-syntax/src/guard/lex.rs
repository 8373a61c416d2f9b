//! Splits a declaration's text into tokens, as Rust would.

use super::literal::{quoted, string};
use super::mistake::{Mistake, Span};

/// No declaration comes near this, and it keeps the tokens' tree from overflowing the stack.
const MAX_DEPTH: usize = 32;

pub(super) struct Token {
    pub kind: TokenKind,
    pub span: Span,
}

pub(super) enum TokenKind {
    /// An identifier or a keyword. A raw identifier keeps its `r#`.
    Word(String),
    String(String),
    Char(char),
    /// A number as it is written.
    Number(String),
    Punctuation(char),
    /// The tokens between two brackets, of which `open` is the first.
    Group {
        open: char,
        tokens: Vec<Token>,
    },
}

pub(super) fn lex(text: &str) -> Result<Vec<Token>, Mistake> {
    let mut lexer = Lexer { text, position: 0 };
    let tokens = lexer.tokens(0)?;
    match lexer.rest().chars().next() {
        Some(close) => lexer
            .take(1)
            .refuse(format!("this `{close}` closes nothing")),
        None => Ok(tokens),
    }
}

struct Lexer<'t> {
    text: &'t str,
    position: usize,
}

impl<'t> Lexer<'t> {
    fn rest(&self) -> &'t str {
        &self.text[self.position..]
    }

    /// Moves past the next `bytes`, and gives their span.
    fn take(&mut self, bytes: usize) -> Span {
        let start = self.position;
        self.position += bytes;
        Span {
            start,
            end: self.position,
        }
    }

    /// Reads up to a closing bracket or the end of the text.
    fn tokens(&mut self, depth: usize) -> Result<Vec<Token>, Mistake> {
        let mut tokens = Vec::new();
        loop {
            self.position = self.text.len() - self.rest().trim_start().len();
            match self.rest().chars().next() {
                None | Some(')' | ']' | '}') => return Ok(tokens),
                Some('(') => tokens.push(self.group('(', ')', depth)?),
                Some('[') => tokens.push(self.group('[', ']', depth)?),
                Some('{') => tokens.push(self.group('{', '}', depth)?),
                Some(first) => tokens.push(self.leaf(first)?),
            }
        }
    }

    fn group(&mut self, open: char, close: char, depth: usize) -> Result<Token, Mistake> {
        let start = self.take(1);
        if depth == MAX_DEPTH {
            return start.refuse(format!("brackets may be nested {MAX_DEPTH} deep"));
        }
        let tokens = self.tokens(depth + 1)?;
        if !self.rest().starts_with(close) {
            return start.refuse(format!("this `{open}` has no `{close}`"));
        }
        Ok(Token {
            kind: TokenKind::Group { open, tokens },
            span: start.to(self.take(1)),
        })
    }

    fn leaf(&mut self, first: char) -> Result<Token, Mistake> {
        let rest = self.rest();
        let (kind, bytes) = if let Some(string) = string(rest) {
            match string {
                Ok((text, bytes)) => (TokenKind::String(text), bytes),
                Err(message) => return self.take(1).refuse(message),
            }
        } else if let Some((character, bytes)) = character(rest) {
            (TokenKind::Char(character), bytes)
        } else if first.is_ascii_digit() {
            let number = number(rest);
            (TokenKind::Number(number.to_owned()), number.len())
        } else if is_in_a_word(first) {
            let word = word(rest);
            (TokenKind::Word(word.to_owned()), word.len())
        } else {
            (TokenKind::Punctuation(first), first.len_utf8())
        };
        Ok(Token {
            kind,
            span: self.take(bytes),
        })
    }
}

/// A path from `macro_rules!` may start with `$crate`. All of Rust's punctuation is ASCII.
fn is_in_a_word(character: char) -> bool {
    if character.is_ascii() {
        character.is_alphanumeric() || matches!(character, '_' | '$')
    } else {
        !character.is_whitespace()
    }
}

/// The word that `text` starts with.
fn word(text: &str) -> &str {
    let name = text.strip_prefix("r#").unwrap_or(text);
    let after = name.trim_start_matches(is_in_a_word);
    &text[..text.len() - after.len()]
}

/// The number that `text` starts with, with any fraction, exponent and suffix.
fn number(text: &str) -> &str {
    let mut end = 0;
    loop {
        end += word(&text[end..]).len();
        let (number, after) = text.split_at(end);
        let awaits_an_exponent = number.ends_with(['e', 'E']) && !number.starts_with("0x");
        let goes_on = match after.as_bytes() {
            [b'.', digit, ..] => digit.is_ascii_digit(),
            [b'+' | b'-', digit, ..] => awaits_an_exponent && digit.is_ascii_digit(),
            _ => false,
        };
        if !goes_on {
            return number;
        }
        end += 1;
    }
}

/// The character literal that `text` starts with, and its length in bytes.
fn character(text: &str) -> Option<(char, usize)> {
    if !text.starts_with('\'') {
        return None;
    }
    // No character literal is longer than this, and a lone quote must not scan the rest of the text.
    let longest = text.floor_char_boundary(r"'\u{10FFFF}'".len());
    let (inside, bytes) = quoted(&text[..longest], '\'').ok()?;
    Some((inside.parse().ok()?, bytes))
}
