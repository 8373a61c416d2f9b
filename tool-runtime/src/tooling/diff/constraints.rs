//! Compares the constraints of two nodes, such as their bounds, patterns and formats.

use super::choices::choices_of_type;
use super::found::Found;
use crate::messages::english::predicate;
use crate::schema::constraint::Constraint;
use crate::schema::node::Node;
use crate::schema::subject::Subject;
use crate::schema::types::Types;

/// What to make of a number type, such as `uint32`, that only the new schema states.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum NewWidths {
    /// Its bounds count as new constraints.
    Reported,
    /// Its bounds are no news, because the old schema may have had them without saying so.
    Ignored,
}

/// Reports each constraint on values of `types` that became tighter or looser.
pub(super) fn compare(
    old: &Node,
    new: &Node,
    types: Types,
    new_widths: NewWidths,
    place: &str,
    found: &mut Found,
) {
    let new_constraints = if new_widths == NewWidths::Ignored && old.width.is_none() {
        &new.constraints[..new.published]
    } else {
        &new.constraints[..]
    };
    // A decimal's bounds hold for its strings too. An export does not say that it is one.
    let are_decimals = old.is_decimal && new.is_decimal;
    let bounded = if are_decimals && types.has(Types::STRING) {
        types | Types::NUMBER
    } else {
        types
    };
    let before = applying_to(bounded, &old.constraints);
    let after = applying_to(bounded, new_constraints);

    // If the old node lists its values, a new constraint matters only if it refuses one of them.
    let old_choices = choices_of_type(old, types);
    let held_already = |constraint: &Constraint| match &old_choices {
        Some(choices) => choices
            .iter()
            .all(|&choice| constraint.holds(Subject::of(&choice.into()))),
        None => before.iter().any(|known| implies(known, constraint)),
    };
    let mut tighter = Vec::new();
    for constraint in &after {
        if !held_already(constraint) {
            found.breaking(
                place,
                format!("it must now {}", predicate(&constraint.requirement())),
            );
            tighter.push(constraint);
        }
    }

    for constraint in &before {
        let is_tightened = tighter
            .iter()
            .any(|other| other.name() == constraint.name());
        let still_holds = after.iter().any(|known| implies(known, constraint));
        if !is_tightened && !still_holds {
            found.compatible(
                place,
                format!("it need no longer {}", predicate(&constraint.requirement())),
            );
        }
    }
}

fn applying_to(types: Types, constraints: &[Constraint]) -> Vec<&Constraint> {
    constraints
        .iter()
        .filter(|constraint| constraint.applies_to().overlaps(types))
        .collect()
}

/// Whether whatever satisfies `known` satisfies `wanted`.
fn implies(known: &Constraint, wanted: &Constraint) -> bool {
    use Constraint::*;
    match (known, wanted) {
        (Minimum(known), Minimum(wanted)) | (Above(known), Minimum(wanted) | Above(wanted)) => {
            known >= wanted
        }
        (Maximum(known), Maximum(wanted)) | (Below(known), Maximum(wanted) | Below(wanted)) => {
            known <= wanted
        }
        (Minimum(known), Above(wanted)) => known > wanted,
        (Maximum(known), Below(wanted)) => known < wanted,
        (MultipleOf(known), MultipleOf(wanted)) => known.is_multiple_of(*wanted),
        (MinLength(known), MinLength(wanted))
        | (MinItems(known), MinItems(wanted))
        | (MinKeys(known), MinKeys(wanted)) => known >= wanted,
        (MaxLength(known), MaxLength(wanted))
        | (MaxItems(known), MaxItems(wanted))
        | (MaxKeys(known), MaxKeys(wanted)) => known <= wanted,
        _ => known.name() == wanted.name() && known.value() == wanted.value(),
    }
}
