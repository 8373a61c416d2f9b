//! Whether a result still holds everything that it promised.

use std::collections::BTreeMap;

use super::{Found, Severity};
use crate::provider::mcp;
use crate::schema::node::Types;
use crate::schema::{Schema, path};

struct Field {
    types: Types,
    is_promised: bool,
    description: Option<String>,
}

pub(super) fn compare(old: Option<&Schema>, new: Option<&Schema>, found: &mut Found) {
    let (old, new) = match (old, new) {
        (Some(old), Some(new)) => (fields(old), fields(new)),
        (Some(_), None) => return found.judge(true, "", "the result no longer has a schema"),
        (None, Some(_)) => return found.judge(false, "", "the result now has a schema"),
        (None, None) => return,
    };
    for (place, was) in &old {
        match new.get(place) {
            None => found.judge(true, place, "the result no longer has this field"),
            Some(is) if !was.types.has(is.types) => {
                found.judge(true, place, "this field of the result may have a new type")
            }
            Some(is) if was.is_promised && !is.is_promised => {
                found.judge(true, place, "the result may now lack this field")
            }
            Some(is) if was.types != is.types || was.is_promised != is.is_promised => {
                found.judge(false, place, "this field of the result is more certain")
            }
            Some(is) if was.description != is.description => found.add(
                Severity::Wording,
                place,
                "the description of this field of the result changed",
            ),
            Some(_) => {}
        }
    }
    new.keys()
        .filter(|place| !old.contains_key(*place))
        .for_each(|place| found.judge(false, place, "the result has this new field"));
}

/// Every place in the published form, with the branches of unions taken together.
fn fields(output: &Schema) -> BTreeMap<String, Field> {
    let published = Schema::parse(&mcp::output_schema(output)).unwrap_or_else(|_| output.clone());
    let mut all: BTreeMap<String, Field> = BTreeMap::new();
    let mut optional = Vec::new();
    published.visit(&mut |place, node| {
        let field = all.entry(place.to_owned()).or_insert(Field {
            types: Types::NONE,
            is_promised: true,
            description: node.description.clone(),
        });
        if node.any_of.is_empty() && node.one_of.is_empty() {
            field.types = field.types | node.types;
        }
        optional.extend(
            node.properties
                .iter()
                .filter(|property| !property.required)
                .map(|property| path::join(place, &property.name)),
        );
    });
    for place in optional {
        all.entry(place)
            .and_modify(|field| field.is_promised = false);
    }
    all.retain(|place, _| !place.ends_with('*'));
    all
}
