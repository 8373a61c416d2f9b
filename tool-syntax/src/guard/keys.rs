//! Parses the calls of other tools that a guard names, with their keys and paths.

use super::cursor::Cursor;
use super::declaration::{CallPattern, Key, Mine, Path};
use super::lex::TokenKind;
use super::literal::{Literal, float, integer};
use super::mistake::Mistake;

/// Reads calls with `|` between them, and leaves the cursor at the options that follow.
pub(super) fn calls(cursor: &mut Cursor<'_>) -> Result<Vec<CallPattern>, Mistake> {
    let mut calls = vec![call(cursor)?];
    while cursor.skip('|') {
        calls.push(call(cursor)?);
    }
    if cursor.is_at('.') {
        return cursor.span().refuse("put a name that has a `.` in quotes");
    }
    if !cursor.is_empty() && !cursor.skip(',') {
        return cursor
            .unexpected("the other tool comes first, and then a comma before each option");
    }
    Ok(calls)
}

fn call(cursor: &mut Cursor<'_>) -> Result<CallPattern, Mistake> {
    let Some(tool) = cursor.item_name() else {
        return cursor.span().refuse(
            "expected a tool, such as `get_order` or `\"get-order\"`, with one `|` between two",
        );
    };
    let keys = match cursor.parentheses() {
        Some(list) => list.separated(key)?,
        None => Vec::new(),
    };
    Ok(CallPattern { tool, keys })
}

fn key(cursor: &mut Cursor<'_>) -> Result<Key, Mistake> {
    let theirs = path(cursor)?;
    let mine = if cursor.skip('=') {
        mine(cursor)?
    } else if theirs.is_result {
        let message = format!("write `{theirs} = ..`, with a parameter or a literal");
        return theirs.root.span.refuse(message);
    } else {
        Mine::Path(theirs.clone())
    };
    Ok(Key { theirs, mine })
}

/// On the right of a key a string is a literal, so a name in quotes is written `self."order-id"`.
fn mine(cursor: &mut Cursor<'_>) -> Result<Mine, Mistake> {
    if let Some(TokenKind::Word(word)) = cursor.peek()
        && word.parse::<bool>().is_err()
    {
        let mine = path(cursor)?;
        if cursor.is_at('-') && mine.is_bare() {
            let message = "here, write a name that has a `-` as in `self.\"order-id\"`";
            return cursor.span().refuse(message);
        }
        return Ok(Mine::Path(mine));
    }
    if cursor.is_at('=') {
        return cursor.span().refuse("write a key with one `=`");
    }
    let value = cursor.value();
    match literal(value) {
        Some(literal) => Ok(Mine::Literal(literal)),
        None => value
            .span_of_the_rest()
            .refuse("a key takes a string, a number, `true` or `false`"),
    }
}

fn literal(mut value: Cursor<'_>) -> Option<Literal> {
    let is_negative = value.skip('-');
    let sign: i8 = if is_negative { -1 } else { 1 };
    match value.only()? {
        TokenKind::Number(written) => match integer(written) {
            Some(number) => Some(Literal::Integer(number * i128::from(sign))),
            None => Some(Literal::Float(float(written)? * f64::from(sign))),
        },
        _ if is_negative => None,
        TokenKind::String(text) => Some(Literal::Text(text.clone())),
        TokenKind::Char(character) => Some(Literal::Text(character.to_string())),
        TokenKind::Word(word) => word.parse().ok().map(Literal::Bool),
        TokenKind::Punctuation(_) | TokenKind::Group { .. } => None,
    }
}

pub(super) fn path(cursor: &mut Cursor<'_>) -> Result<Path, Mistake> {
    skip_self(cursor);
    let is_result = matches!(cursor.peek(), Some(TokenKind::Word(word)) if word == "return");
    let Some(root) = cursor.name() else {
        let message = "expected a parameter's name, or a path such as `return.id`";
        return cursor.span().refuse(message);
    };
    let mut span = root.span;
    let mut steps = Vec::new();
    while cursor.skip('.') {
        span = span.to(cursor.span());
        if cursor.skip('*') {
            steps.push("*".to_owned());
        } else if let Some(name) = cursor.name() {
            steps.push(name.text);
        } else {
            let message = "expected a JSON name or `*`; a path crosses lists by itself";
            return cursor.span().refuse(message);
        }
    }
    Ok(Path {
        root,
        is_result,
        steps,
        span,
    })
}

/// Moves past the `self.` of `self."order-id"`. Before anything else, `self` is a name like any other.
fn skip_self(cursor: &mut Cursor<'_>) {
    let mut ahead = *cursor;
    let is_self = ahead
        .name()
        .is_some_and(|name| name.text == "self" && !name.is_quoted);
    if is_self && ahead.skip('.') && matches!(ahead.peek(), Some(TokenKind::String(_))) {
        *cursor = ahead;
    }
}
