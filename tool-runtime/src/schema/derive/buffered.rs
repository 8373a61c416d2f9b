//! Refuses a type that no call could fill, because serde buffers its value.
//!
//! serde reads a flattened field, or a variant of a tagged or untagged enum, into a buffer first.
//! From there it can read neither a key as an integer, nor an integer of 128 bits.

use serde_json::{Value, json};

use super::filler::filler;
use super::losses::{fits_no_variant, ignores_a_wrong_value};
use super::probe::{MAP_KEY, Offer, object_with};

const WHERE: &str = "in a flattened field, or in an enum with `tag` or `untagged`";

/// What schemars writes for the keys of a map, if they are integers.
const INTEGER_KEYS: [&str; 2] = [r"^\d+$", r"^-?\d+$"];

pub(super) fn inspect(schema: &Value, offer: Offer<'_>) -> Result<(), String> {
    if matches!(schema["format"].as_str(), Some("int128" | "uint128")) && !reads_128_bits(offer) {
        return Err(format!(
            "serde cannot read a 128-bit integer {WHERE}; use a 64-bit integer or a string"
        ));
    }
    for pattern in INTEGER_KEYS {
        if let Some(values) = schema["patternProperties"].get(pattern)
            && !reads_integer_keys(schema, values, offer)
        {
            return Err(format!(
                "serde cannot read a map with integer keys {WHERE}; use `String` keys"
            ));
        }
    }
    Ok(())
}

fn reads_128_bits(offer: Offer<'_>) -> bool {
    match offer(json!(1)) {
        Some(complaint) => {
            !complaint.contains("128 is not supported") && !fits_no_variant(&complaint)
        }
        // A flattened `Option` takes anything, and becomes `None`.
        None => offer(json!([])).is_some(),
    }
}

fn reads_integer_keys(map: &Value, values: &Value, offer: Offer<'_>) -> bool {
    let about_the_key = format!("invalid type: string \"{MAP_KEY}\"");
    match offer(object_with(map, MAP_KEY, filler(values))) {
        Some(complaint) => !complaint.starts_with(&about_the_key) && !fits_no_variant(&complaint),
        None => !ignores_a_wrong_value(map, MAP_KEY, values, offer),
    }
}
