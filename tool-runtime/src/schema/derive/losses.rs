//! Finds the types that serde would give something else than what was sent.

use serde_json::{Value, json};

use super::forms::{TEXT_ONLY, is_decimal};
use super::keywords::{has_type, items, required};
use super::normalise::has_an_unseen_default;
use super::probe::{Offer, object_with};
use crate::patch::CLEARS;

pub(super) fn inspect(schema: &mut Value, offer: Offer<'_>) -> Result<(), String> {
    if is_decimal(schema) && is_a_big_decimal(offer) {
        schema[TEXT_ONLY] = true.into();
    }
    refuse_an_optional_patch(schema)?;
    refuse_a_lossy_option(schema, offer)
}

/// A `BigDecimal` has the schema of a `Decimal`, but reads 0.1 as the double that is nearest to it.
fn is_a_big_decimal(offer: Offer<'_>) -> bool {
    let Some(complaint) = offer(json!("x")) else {
        return false;
    };
    let names_it = |complaint: String| complaint.contains("formatted decimal string");
    // An untagged enum hides its variants' complaints, but no `Decimal` is this large.
    offer(json!(true)).is_some_and(names_it)
        || (fits_no_variant(&complaint) && offer(json!("1e40")).is_none())
}

pub(super) fn fits_no_variant(complaint: &str) -> bool {
    complaint.starts_with("data did not match any variant")
}

fn refuse_an_optional_patch(schema: &Value) -> Result<(), String> {
    let branches = items(schema, "anyOf");
    if branches.iter().any(|branch| branch.get(CLEARS).is_some())
        && branches.iter().any(|branch| branch["type"] == "null")
    {
        return Err(
            "the `Option` would take the `null` that is meant to clear the value; \
                    write `Patch<T>` without it"
                .to_owned(),
        );
    }
    Ok(())
}

/// serde reads a flattened `Option<Struct>` as `None` after any fault, and schemars describes it as
/// if each field were optional. Its fields are those in which a wrong value draws no complaint.
fn refuse_a_lossy_option(schema: &Value, offer: Offer<'_>) -> Result<(), String> {
    let Value::Object(properties) = &schema["properties"] else {
        return Ok(());
    };
    let mut optional: Vec<(&String, &Value)> = properties.iter().collect();
    optional.retain(|(name, _)| required(schema).all(|needed| needed != *name));
    let may_fail = |field: &Value| has_an_unseen_default(field) || has_a_stricter_parser(field);
    if !optional.iter().any(|(_, field)| may_fail(field)) {
        return Ok(());
    }
    optional.retain(|(name, field)| ignores_a_wrong_value(schema, name, field, offer));
    for (name, field) in &optional {
        // Such a field is really required. If it is the only one, nothing else can be lost.
        let may_be_missing = has_an_unseen_default(field) && optional.len() > 1;
        if may_be_missing || has_a_stricter_parser(field) {
            return Err(format!(
                "serde would silently drop all of a flattened `Option` if `{name}` is missing or \
                 faulty; give the `Option` a field of its own, or flatten the struct itself and \
                 make its fields optional"
            ));
        }
    }
    Ok(())
}

/// The types of URLs and durations refuse some text that has their format.
fn has_a_stricter_parser(field: &Value) -> bool {
    matches!(field["format"].as_str(), Some("uri" | "duration"))
}

/// Whether the type takes an `object` whose member `key` has a value that `field` rules out.
pub(super) fn ignores_a_wrong_value(
    object: &Value,
    key: &str,
    field: &Value,
    offer: Offer<'_>,
) -> bool {
    let wrong = if !may_be(field, "boolean") {
        json!(true)
    } else if !may_be(field, "array") {
        json!([])
    } else {
        return false;
    };
    offer(object_with(object, key, wrong)).is_none()
}

fn may_be(schema: &Value, type_name: &str) -> bool {
    match schema["anyOf"].as_array().or(schema["oneOf"].as_array()) {
        _ if schema.get("type").is_some() => has_type(schema, type_name),
        Some(branches) => branches.iter().any(|branch| may_be(branch, type_name)),
        None => true,
    }
}
