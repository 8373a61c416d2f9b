//! Finds whether a result still holds everything that it promised.

use std::collections::BTreeMap;

use super::found::Found;
use crate::provider::mcp;
use crate::schema::types::Types;
use crate::schema::{Schema, path};

/// What a result's schema says about one place.
struct OutputField {
    types: Types,
    is_promised: bool,
    description: Option<String>,
}

pub(super) fn compare(old: Option<&Schema>, new: Option<&Schema>, found: &mut Found) {
    match (old, new) {
        (Some(old), Some(new)) => compare_schemas(old, new, found),
        (Some(_), None) => found.breaking("", "the result no longer has a schema"),
        (None, Some(_)) => found.compatible("", "the result now has a schema"),
        (None, None) => {}
    }
}

fn compare_schemas(old: &Schema, new: &Schema, found: &mut Found) {
    let old_fields = fields(old);
    let new_fields = fields(new);
    for (place, old_field) in &old_fields {
        match new_fields.get(place) {
            Some(new_field) => compare_fields(old_field, new_field, place, found),
            None => found.breaking(place, "the result no longer has this field"),
        }
    }
    for place in new_fields.keys() {
        if !old_fields.contains_key(place) {
            found.compatible(place, "the result has this new field");
        }
    }
}

/// Reports only the worst difference. A caller reads a result, so a wider type is what breaks it.
fn compare_fields(old: &OutputField, new: &OutputField, place: &str, found: &mut Found) {
    if !old.types.has(new.types) {
        found.breaking(place, "this field of the result may have a new type");
    } else if old.is_promised && !new.is_promised {
        found.breaking(place, "the result may now lack this field");
    } else if old.types != new.types || old.is_promised != new.is_promised {
        found.compatible(place, "this field of the result is more certain");
    } else if old.description != new.description {
        found.wording(place, "the description of this field of the result changed");
    }
}

/// Every place in the published form, with the branches of unions taken together.
fn fields(output: &Schema) -> BTreeMap<String, OutputField> {
    let published = Schema::parse(&mcp::output_schema(output)).unwrap_or_else(|_| output.clone());
    let mut fields: BTreeMap<String, OutputField> = BTreeMap::new();
    let mut optional_places = Vec::new();
    published.visit(&mut |place, node| {
        let field = fields.entry(place.to_owned()).or_insert(OutputField {
            types: Types::NONE,
            is_promised: true,
            description: node.description.clone(),
        });
        // A union gets its types from its branches, which are visited at the same place.
        if node.any_of.is_empty() && node.one_of.is_empty() {
            field.types = field.types | node.types;
        }
        for property in &node.properties {
            if !property.required {
                optional_places.push(path::join(place, &property.name));
            }
        }
    });
    for place in optional_places {
        if let Some(field) = fields.get_mut(&place) {
            field.is_promised = false;
        }
    }
    // A place that ends in `*` stands for any undeclared key, so it is no field.
    fields.retain(|place, _| !place.ends_with('*'));
    fields
}
