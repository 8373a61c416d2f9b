//! Writes the constraints of `#[arg(..)]` into a type's schema, or says why they do not fit it.

use serde_json::{Value, json};

use super::keywords::{has_type, items};
use crate::json::Num;
use crate::schema::width::Width;

/// A constraint as `#[arg(..)]` spells it.
pub enum ArgConstraint {
    /// `range(min, max)`
    Range(Option<Value>, Option<Value>),
    /// `length(min, max)`
    Length(Option<usize>, Option<usize>),
    /// `pattern(..)`
    Pattern(&'static str),
    /// `format = ..`, `email` or `url`
    Format(&'static str),
    /// `inner(..)`
    Inner(Vec<ArgConstraint>),
}

impl ArgConstraint {
    pub(super) fn apply(&self, schema: &mut Value) -> Result<(), String> {
        match self {
            Self::Range(min, max) => apply_range(schema, min.as_ref(), max.as_ref()),
            Self::Length(min, max) => apply_length(schema, *min, *max),
            Self::Pattern(pattern) => apply_to_string(schema, "pattern", pattern),
            Self::Format(name) => apply_to_string(schema, "format", name),
            Self::Inner(constraints) => {
                let inner = match item_schema(schema) {
                    Some(inner) if inner.is_object() => inner,
                    _ => return Err("`inner` is for lists and maps of one type".to_owned()),
                };
                for constraint in constraints {
                    constraint.apply(inner)?;
                }
                Ok(())
            }
        }
    }
}

fn apply_range(schema: &mut Value, min: Option<&Value>, max: Option<&Value>) -> Result<(), String> {
    if !has_type(schema, "integer") && !has_type(schema, "number") {
        return Err("`range` is for numbers".to_owned());
    }
    let width = schema["format"].as_str().and_then(Width::named);
    for (keyword, bound) in [("minimum", min), ("maximum", max)] {
        let Some(bound) = bound else { continue };
        let fits = match Num::of(bound) {
            Some(number) => width.is_none_or(|width| width.holds(number)),
            None => false,
        };
        if !fits {
            return Err(format!("the type cannot hold the bound {bound}"));
        }
        tighten(schema, keyword, bound.clone());
    }
    Ok(())
}

fn apply_length(schema: &mut Value, min: Option<usize>, max: Option<usize>) -> Result<(), String> {
    let noun = if has_type(schema, "string") {
        "Length"
    } else if has_type(schema, "array") {
        "Items"
    } else if is_map(schema) {
        "Properties"
    } else {
        return Err("`length` is for strings, lists and maps".to_owned());
    };
    if let Some(min) = min {
        tighten(schema, &format!("min{noun}"), min.into());
    }
    if let Some(max) = max {
        tighten(schema, &format!("max{noun}"), max.into());
    }
    Ok(())
}

fn apply_to_string(schema: &mut Value, keyword: &str, value: &str) -> Result<(), String> {
    if !has_type(schema, "string") {
        return Err(format!("`{keyword}` is for strings"));
    }
    if schema.get(keyword).is_none_or(|own| own == value) {
        schema[keyword] = value.into();
    } else {
        // The type has a pattern or a format of its own, and both must hold.
        let mut all = items(schema, "allOf").to_vec();
        all.push(json!({keyword: value}));
        schema["allOf"] = all.into();
    }
    Ok(())
}

/// The schema of a list's items, or of a map's values.
fn item_schema(schema: &mut Value) -> Option<&mut Value> {
    if schema.get("items").is_some() {
        return schema.get_mut("items");
    }
    if schema.get("patternProperties").is_none() {
        return schema.get_mut("additionalProperties");
    }
    match &mut schema["patternProperties"] {
        Value::Object(by_pattern) if by_pattern.len() == 1 => by_pattern.values_mut().next(),
        _ => None,
    }
}

fn is_map(schema: &Value) -> bool {
    schema.get("patternProperties").is_some()
        || schema
            .get("additionalProperties")
            .is_some_and(|values| values != false)
}

/// The type's own bound stays where it is the tighter one.
fn tighten(schema: &mut Value, keyword: &str, bound: Value) {
    let own = Num::of(&schema[keyword]);
    let is_higher = Num::of(&bound) > own;
    let is_tighter = if keyword.starts_with("min") {
        is_higher
    } else {
        !is_higher
    };
    if own.is_none() || is_tighter {
        schema[keyword] = bound;
    }
}
