//! Repairs of a value that has the right meaning in the wrong JSON type.

use std::borrow::Cow;

use super::decimal::survives_a_double;
use super::node::Node;
use super::path::ValuePath;
use super::repairs::Repairs;
use super::subject::Subject;
use super::types::Types;
use crate::json::{self, Exact, Json, Num};
use crate::messages::Mended;

/// JSON Schema calls `5.0` an integer; serde does not.
pub(super) fn write_as_integer(
    node: &Node,
    digits: &mut Cow<'_, str>,
    path: &ValuePath<'_>,
    repairs: &mut Repairs,
) {
    let wants_an_integer = node.types.has(Types::INTEGER) && !node.types.has(Types::NUMBER);
    let is_plain = is_plain_digits(digits) && digits != "-0";
    if !wants_an_integer || is_plain {
        return;
    }
    let number = Num::parse(digits);
    if number.is_integer() && number.exceeds_a_double() {
        // A number that is out of range gets that problem instead.
        if node.admits(Subject::Number(number)) {
            repairs.add_inexact(path);
        }
    } else if let Num::Int(int) = number {
        *digits = int.to_string().into();
    }
}

fn is_plain_digits(number: &str) -> bool {
    !number.contains(['.', 'e', 'E'])
}

/// Reads a string as the value written in it, or a number as text. It says whether it did.
pub(super) fn convert(
    node: &Node,
    value: &mut Json<'_>,
    path: &ValuePath<'_>,
    repairs: &mut Repairs,
) -> bool {
    if node.types.has(Types::of(value)) {
        return false;
    }
    let (converted, what) = match &*value {
        Json::String(text) => match read_text(text.trim(), levels_left(path, repairs)) {
            Some(inner) => (inner, Mended::ValueInString),
            None => return false,
        },
        Json::Number(digits) if means_the_same_as_text(node, digits) => {
            (Json::String(digits.clone()), Mended::NumberAsText)
        }
        _ => return false,
    };
    if !node.types.has(Types::of(&converted)) {
        return false;
    }
    *value = converted;
    repairs.add(path, what);
    true
}

/// A sender's own parser may have turned 1.10 into 1.1. That is other text, but the same decimal.
fn means_the_same_as_text(node: &Node, digits: &str) -> bool {
    if node.is_decimal {
        Exact::parse(digits).is_some_and(|number| survives_a_double(number, digits))
    } else {
        is_plain_digits(digits)
    }
}

fn read_text(text: &str, max_depth: usize) -> Option<Json<'static>> {
    if text.eq_ignore_ascii_case("true") {
        return Some(Json::Bool(true));
    }
    if text.eq_ignore_ascii_case("false") {
        return Some(Json::Bool(false));
    }
    match json::read(text, max_depth).ok()? {
        Json::Number(_) if may_be_thousands(text) => None,
        Json::String(_) | Json::Null => None,
        value => Some(value.into_owned()),
    }
}

/// "1.000" is one to some writers and a thousand to others.
fn may_be_thousands(number: &str) -> bool {
    match number.trim_start_matches('-').split_once('.') {
        Some((whole, fraction)) => whole.len() <= 3 && whole != "0" && fraction.len() == 3,
        None => false,
    }
}

/// Reads a single value as a list of one.
pub(super) fn wrap_in_a_list(
    node: &Node,
    value: &mut Json<'_>,
    path: &ValuePath<'_>,
    repairs: &mut Repairs,
) {
    let wants_a_list = node.types.has(Types::ARRAY) && node.prefix_items.is_empty();
    if !wants_a_list || node.types.has(Types::of(value)) {
        return;
    }
    // `[1, 2]` for a list of lists has two readings.
    if path.is_item() || !is_one_item(value) || levels_left(path, repairs) == 0 {
        return;
    }
    let item = std::mem::replace(value, Json::Null);
    *value = Json::Array(vec![item]);
    repairs.add(path, Mended::SingleItem);
}

/// "a, b" may be one item or two, and `null` may be none.
fn is_one_item(value: &Json<'_>) -> bool {
    let Json::String(text) = value else {
        return *value != Json::Null;
    };
    let text = text.trim();
    if matches!(text, "" | "null") || text.starts_with(['[', '"']) {
        return false;
    }
    text.starts_with('{') || !text.contains([',', '\n'])
}

fn levels_left(path: &ValuePath<'_>, repairs: &Repairs) -> usize {
    repairs.max_depth.saturating_sub(path.depth())
}
