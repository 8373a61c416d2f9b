//! Writes the constraints of `#[arg(..)]` into a type's schema, or says why they do not fit it.

use serde_json::{Value, json};

use super::has_type;
use crate::json::Num;
use crate::schema::constraint::Width;

/// A constraint as `#[arg(..)]` spells it.
pub enum Limit {
    /// `range(min, max)`
    Range(Option<Value>, Option<Value>),
    /// `length(min, max)`
    Length(Option<usize>, Option<usize>),
    /// `pattern(..)`
    Pattern(&'static str),
    /// `format = ..`, `email` or `url`
    Format(&'static str),
    /// `inner(..)`
    Inner(Vec<Limit>),
}

impl Limit {
    pub(super) fn apply(&self, schema: &mut Value) -> Result<(), String> {
        match self {
            Self::Range(min, max) => {
                if !has_type(schema, "integer") && !has_type(schema, "number") {
                    return Err("`range` is for numbers".to_owned());
                }
                let width = schema["format"].as_str().and_then(Width::named);
                for (keyword, bound) in [("minimum", min), ("maximum", max)] {
                    let Some(bound) = bound else { continue };
                    if !Num::of(bound).is_some_and(|bound| {
                        width.is_none_or(|width| width.min <= bound && bound <= width.max)
                    }) {
                        return Err(format!("the type cannot hold the bound {bound}"));
                    }
                    tighten(schema, keyword, bound.clone());
                }
            }
            Self::Length(min, max) => {
                let noun = match schema {
                    _ if has_type(schema, "string") => "Length",
                    _ if has_type(schema, "array") => "Items",
                    _ if is_map(schema) => "Properties",
                    _ => return Err("`length` is for strings, lists and maps".to_owned()),
                };
                min.iter()
                    .for_each(|&min| tighten(schema, &format!("min{noun}"), min.into()));
                max.iter()
                    .for_each(|&max| tighten(schema, &format!("max{noun}"), max.into()));
            }
            Self::Pattern(source) => add_to_string(schema, "pattern", source)?,
            Self::Format(name) => add_to_string(schema, "format", name)?,
            Self::Inner(limits) => {
                let inner = match schema {
                    _ if schema.get("items").is_some() => schema.get_mut("items"),
                    _ if schema.get("patternProperties").is_some() => schema["patternProperties"]
                        .as_object_mut()
                        .filter(|all| all.len() == 1)
                        .and_then(|all| all.values_mut().next()),
                    _ => schema.get_mut("additionalProperties"),
                };
                let inner = inner
                    .filter(|inner| inner.is_object())
                    .ok_or("`inner` is for lists and maps of one type")?;
                limits.iter().try_for_each(|limit| limit.apply(inner))?;
            }
        }
        Ok(())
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
    if own.is_none() || (Num::of(&bound) > own) == keyword.starts_with("min") {
        schema[keyword] = bound;
    }
}

fn add_to_string(schema: &mut Value, keyword: &str, value: &str) -> Result<(), String> {
    if !has_type(schema, "string") {
        return Err(format!("`{keyword}` is for strings"));
    }
    if schema.get(keyword).is_none_or(|own| own == value) {
        schema[keyword] = value.into();
    } else {
        let mut all = schema["allOf"].as_array().cloned().unwrap_or_default();
        all.push(json!({keyword: value}));
        schema["allOf"] = all.into();
    }
    Ok(())
}
