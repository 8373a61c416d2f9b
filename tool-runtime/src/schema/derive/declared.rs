//! Writes the constraints of `#[arg(..)]` into a type's schema, or says why they do not fit it.

use serde_json::{Value, json};

use super::forms::{is_bytes, is_decimal, keep_only};
use super::keywords::{has_type, items, type_names};
use crate::json::Num;
use crate::schema::parse::DECIMAL;
use crate::schema::width::Width;

/// A constraint as `#[arg(..)]` spells it.
#[derive(Clone)]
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
                if has_type(schema, "array") {
                    narrow(schema, "array");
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
    if has_type(schema, "string") && !is_decimal(schema) {
        // A type of the user's own, whose strings must then be numbers within the same bounds.
        schema[DECIMAL] = true.into();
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
    let (noun, form) = if has_type(schema, "string") && !is_bytes(schema) {
        ("Length", "string")
    } else if has_type(schema, "array") {
        ("Items", "array")
    } else if is_map(schema) {
        ("Properties", "object")
    } else {
        return Err("`length` is for strings, lists and maps".to_owned());
    };
    narrow(schema, form);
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
    narrow(schema, "string");
    add(schema, keyword, value);
    Ok(())
}

/// Takes away the forms that a constraint on `form` would not reach. Decimals and bytes keep theirs
/// for now, since `forms.rs` knows them by those.
fn narrow(schema: &mut Value, form: &str) {
    let has_other_forms = type_names(schema).any(|name| name != form && name != "null");
    if has_other_forms && !is_decimal(schema) && !is_bytes(schema) {
        keep_only(schema, form);
    }
}

pub(super) fn add(schema: &mut Value, keyword: &str, value: &str) {
    if schema.get(keyword).is_none_or(|own| own == value) {
        schema[keyword] = value.into();
    } else {
        // The type has a pattern or a format of its own, and both must hold.
        let mut all = items(schema, "allOf").to_vec();
        let part = json!({keyword: value});
        if !all.contains(&part) {
            all.push(part);
        }
        schema["allOf"] = all.into();
    }
}

/// The schema of a list's items, or of a map's values.
fn item_schema(schema: &mut Value) -> Option<&mut Value> {
    if schema.get("prefixItems").is_some() || schema.get("properties").is_some() {
        // Those items or fields would go without the constraint.
        return None;
    }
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
pub(super) fn tighten(schema: &mut Value, keyword: &str, bound: Value) {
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
