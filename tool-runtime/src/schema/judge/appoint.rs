//! Compiles what each node delegates, so that a fault shows when the schema is read.

use crate::schema::error::SchemaError;
use crate::schema::limits::{bytes, spend};
use crate::schema::node::Node;
use crate::schema::tree::Schema;
use crate::util::budget::Budget;
use crate::util::text::shorten;

/// `budget` is the parser's, in bytes.
pub(in crate::schema) fn appoint(schema: &Schema, budget: &Budget) -> Result<(), SchemaError> {
    let mut result = Ok(());
    schema.visit(&mut |place, node| {
        if result.is_ok() {
            result = appoint_with_names(schema, node, place, budget);
        }
    });
    result
}

/// A visit passes over `propertyNames`, which the check does not.
fn appoint_with_names(
    schema: &Schema,
    node: &Node,
    place: &str,
    budget: &Budget,
) -> Result<(), SchemaError> {
    let mut result = compile(schema, node, place, budget);
    if let Some(names) = &node.property_names {
        names.visit(place, &mut |place, inner| {
            if result.is_ok() {
                result = appoint_with_names(schema, inner, place, budget);
            }
        });
    }
    result
}

fn compile(schema: &Schema, node: &Node, place: &str, budget: &Budget) -> Result<(), SchemaError> {
    let Some(delegated) = &node.delegated else {
        return Ok(());
    };
    let document = delegated
        .document
        .get_or_init(|| schema.to_judged_json(node));
    let mut cost = bytes(document);
    if delegated.needs_the_whole_node() {
        cost += delegated.cost;
    }
    if document.get("$defs").is_some() {
        cost += schema
            .definitions()
            .iter()
            .map(|one| one.cost)
            .sum::<usize>();
    }
    spend(budget, cost, place)?;
    let Err(error) = delegated.validator.get(document, 0) else {
        return Ok(());
    };
    let location = error.instance_path().as_str();
    let keyword = match location.rsplit('/').next() {
        Some("pattern") => "pattern",
        _ if location.contains("/patternProperties") => "patternProperties",
        _ => delegated.keywords.first().map_or("", |first| first.name),
    };
    let why = error.to_string();
    let reason = format!("`{keyword}` cannot be enforced: {}", shorten(&why, 200));
    Err(SchemaError::unsupported(place, reason))
}
