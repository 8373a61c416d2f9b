//! Turns a struct with flattened enums into a union of whole objects, so that each can be closed.

use serde_json::Value;

use super::keywords::{Keywords, has_type};
use crate::patch::CLEARS;
use crate::schema::parse::SENSITIVE;

const MAX_VARIANTS: usize = 256;

pub(super) fn distribute(schema: &mut Value) -> Result<(), String> {
    if !has_type(schema, "object") {
        return Ok(());
    }
    let Some(keywords) = schema.as_object_mut() else {
        return Ok(());
    };
    if keywords.contains_key("$ref") {
        return Err("a recursive type cannot be flattened; give it a field of its own".to_owned());
    }
    if !["anyOf", "oneOf", "allOf"]
        .iter()
        .any(|keyword| keywords.contains_key(*keyword))
    {
        *keywords = variants(std::mem::take(keywords))?.swap_remove(0);
        return Ok(());
    }
    // These are about the whole value, so they stay outside the variants.
    let mut notes = Keywords::new();
    for keyword in ["description", "default", "examples", SENSITIVE, CLEARS] {
        if let Some(value) = keywords.shift_remove(keyword) {
            notes.insert(keyword.into(), value);
        }
    }
    let is_exclusive = keywords.contains_key("oneOf") && !keywords.contains_key("anyOf");
    let union = if is_exclusive { "oneOf" } else { "anyOf" };
    let variants = variants(std::mem::replace(keywords, notes))?;
    keywords.insert(union.into(), variants.into());
    Ok(())
}

/// Every way to choose one branch of each union in `base`.
fn variants(mut base: Keywords) -> Result<Vec<Keywords>, String> {
    if let Some(rest) = base.shift_remove("unevaluatedProperties") {
        base.insert("additionalProperties".into(), rest);
    }
    let mut choices: Vec<Vec<Value>> = Vec::new();
    for keyword in ["oneOf", "anyOf", "allOf"] {
        let Some(Value::Array(all)) = base.shift_remove(keyword) else {
            continue;
        };
        if keyword == "allOf" {
            choices.extend(all.into_iter().map(|part| vec![part]))
        } else {
            choices.push(all)
        }
    }
    let mut all = vec![base];
    for branches in choices {
        let mut parts = Vec::new();
        for branch in branches {
            match branch {
                Value::Object(part) if !part.contains_key("$ref") => parts.extend(variants(part)?),
                _ => {
                    return Err(
                        "only structs, maps and enums that are not recursive can be flattened"
                            .to_owned(),
                    );
                }
            }
        }
        if all.len() * parts.len() > MAX_VARIANTS {
            return Err(format!(
                "the flattened enums have more than {MAX_VARIANTS} combinations; \
                 give one a field of its own"
            ));
        }
        let mut combined = Vec::new();
        for base in &all {
            for part in &parts {
                combined.push(merge(base, part)?);
            }
        }
        all = combined;
    }
    Ok(all)
}

fn merge(base: &Keywords, part: &Keywords) -> Result<Keywords, String> {
    let mut merged = base.clone();
    for (keyword, value) in part {
        match (keyword.as_str(), merged.get_mut(keyword), value) {
            ("properties", Some(Value::Object(own)), Value::Object(more)) => {
                if let Some(name) = more.keys().find(|name| own.contains_key(*name)) {
                    return Err(format!("two flattened fields are both called `{name}`"));
                }
                own.extend(more.clone());
            }
            ("required", Some(Value::Array(own)), Value::Array(more)) => own.extend(more.clone()),
            // An untagged unit variant adds no keys.
            ("type", _, _) if value == "null" => {}
            ("type", Some(_), _) if value == "object" => {}
            ("description" | "title", ..) | (_, None, _) => {
                merged.insert(keyword.clone(), value.clone());
            }
            // A flattened map opens a struct that would otherwise be closed.
            ("additionalProperties", Some(own), _) if *own == false => *own = value.clone(),
            ("additionalProperties", Some(_), _) if value == false => {}
            (_, Some(own), _) if own == value => {}
            _ => return Err(format!("flattened types disagree about `{keyword}`")),
        }
    }
    Ok(merged)
}
