//! Checks a decimal, which may come as a number or as a string, and must be exact either way.

use super::constraint::Constraint;
use super::explain;
use super::node::Node;
use super::path::ValuePath;
use crate::json::{Exact, Json};
use crate::messages::Fault;

/// Any number of this many digits survives a trip through a double.
const DIGITS_IN_A_DOUBLE: u32 = 15;

/// A fault, and the kind that it is counted under.
pub(super) type Flaw<'a> = (&'static str, Fault<'a>);

/// What is wrong with a value that has passed the node's own constraints.
pub(super) fn flaw<'a>(
    node: &'a Node,
    value: &'a Json<'a>,
    path: &ValuePath<'_>,
) -> Option<Flaw<'a>> {
    let (digits, is_text) = match value {
        Json::Number(digits) => (digits, false),
        Json::String(text) => (text, true),
        _ => return None,
    };
    let bounds: Vec<&Constraint> = node
        .constraints
        .iter()
        .filter(|one| one.is_numeric())
        .collect();
    let number = Exact::parse(digits);
    // schemars gives `BigDecimal` the same schema, so only the feature tells which type is meant.
    if cfg!(feature = "rust_decimal") && !number.is_some_and(Exact::fits_a_decimal) {
        return Some(("value", Fault::DecimalTooLong));
    }
    if !is_text && !number.is_some_and(|number| survives_a_double(number, digits)) {
        return Some(("type", Fault::DecimalNeedsQuotes));
    }
    let broken = match number {
        Some(number) => bounds.into_iter().find(|bound| !holds(bound, number))?,
        None if bounds.is_empty() => return None,
        None => return Some(("value", Fault::DecimalTooLong)),
    };
    Some((broken.name(), explain::unmet(broken, value, path)))
}

/// The sender, or a library on the way, may have held a longer number in a double and rounded it.
pub(super) fn survives_a_double(number: Exact, digits: &str) -> bool {
    number.precision() <= DIGITS_IN_A_DOUBLE
        && serde_json::from_str::<f64>(digits)
            .is_ok_and(|double| Exact::parse(&format!("{double:e}")) == Some(number))
}

fn holds(bound: &Constraint, number: Exact) -> bool {
    match bound {
        Constraint::Minimum(min) => min.to_exact().is_some_and(|min| number >= min),
        Constraint::Maximum(max) => max.to_exact().is_some_and(|max| number <= max),
        Constraint::Above(min) => min.to_exact().is_some_and(|min| number > min),
        Constraint::Below(max) => max.to_exact().is_some_and(|max| number < max),
        Constraint::MultipleOf(step) => step
            .to_exact()
            .is_some_and(|step| number.is_multiple_of(step)),
        _ => true,
    }
}
