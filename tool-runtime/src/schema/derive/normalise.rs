//! Rewrites schemars' output so that it says what serde does, in a form that clients accept.

use serde_json::{Map, Value, json};
use tool_syntax::docs::Docs;

use super::{flatten, has_type, overlap};
use crate::schema::{SchemaError, path};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Contract {
    Input,
    Output,
}

pub(super) fn normalise(
    schema: &mut Value,
    place: &str,
    contract: Contract,
) -> Result<(), SchemaError> {
    let refuse = |why: String| SchemaError::new(place, why);
    unwrap_bool(schema);
    if !schema.is_object() {
        return Ok(());
    }
    flatten::distribute(schema).map_err(refuse)?;
    if let Some(branches) = schema["anyOf"]
        .as_array()
        .filter(|_| contract == Contract::Input)
    {
        overlap::check(branches).map_err(refuse)?;
    }
    if let Some(text) = schema["description"].as_str() {
        schema["description"] = Docs::parse(&[text]).render().into();
    }
    replace_own_format(schema);
    merge_unit_variants(schema);
    clean_samples(schema);

    let is_struct = has_type(schema, "object")
        && schema.get("additionalProperties").is_none()
        && schema.get("patternProperties").is_none();
    let required = schema["required"].as_array().cloned().unwrap_or_default();
    let Some(keywords) = schema.as_object_mut() else {
        return Ok(());
    };
    for (keyword, value) in keywords.iter_mut() {
        match (keyword.as_str(), value) {
            ("properties", Value::Object(properties)) => {
                for (name, property) in properties {
                    if contract == Contract::Input && !required.iter().any(|one| one == name) {
                        strip_null(property);
                    }
                    normalise(property, &path::join(place, name), contract)?;
                }
            }
            ("patternProperties", Value::Object(all)) => all
                .values_mut()
                .try_for_each(|one| normalise(one, &path::join(place, "*"), contract))?,
            ("additionalProperties", one) => normalise(one, &path::join(place, "*"), contract)?,
            ("items", one) => normalise(one, &format!("{place}[]"), contract)?,
            ("prefixItems", Value::Array(all)) => all
                .iter_mut()
                .try_for_each(|one| normalise(one, &format!("{place}[]"), contract))?,
            ("anyOf" | "oneOf", Value::Array(all)) => {
                all.iter_mut()
                    .try_for_each(|one| normalise(one, place, contract))?;
                // Nested unions come from `Option` and untagged enums, whose branches cannot overlap in `oneOf`.
                if keyword == "anyOf" {
                    *all = all.drain(..).flat_map(spliced).collect();
                }
            }
            _ => {}
        }
    }
    if is_struct && contract == Contract::Input {
        keywords.insert("additionalProperties".into(), false.into());
    }
    Ok(())
}

pub(super) fn unwrap_bool(schema: &mut Value) {
    if *schema == true {
        *schema = json!({});
    }
}

/// Turns the schema of `Option<T>` into that of `T`.
pub(super) fn strip_null(schema: &mut Value) {
    let Some(keywords) = schema.as_object_mut() else {
        return;
    };
    for (keyword, null) in [
        ("type", json!("null")),
        ("enum", Value::Null),
        ("anyOf", json!({"type": "null"})),
    ] {
        if let Some(Value::Array(all)) = keywords.get_mut(keyword)
            && all.len() > 1
        {
            all.retain(|one| *one != null);
        }
    }
    if let Some([only]) = keywords
        .get("type")
        .and_then(Value::as_array)
        .map(Vec::as_slice)
    {
        keywords.insert("type".into(), only.clone());
    }
    hoist_only_branch(keywords, "anyOf");
}

fn hoist_only_branch(keywords: &mut Map<String, Value>, union: &str) {
    if let Some([Value::Object(only)]) = keywords
        .get(union)
        .and_then(Value::as_array)
        .map(Vec::as_slice)
    {
        let mut merged = only.clone();
        keywords.shift_remove(union);
        merged.append(keywords);
        *keywords = merged;
    }
}

fn spliced(branch: Value) -> Vec<Value> {
    let is_only_a_union = branch.as_object().is_some_and(|all| {
        all.keys()
            .all(|key| matches!(key.as_str(), "anyOf" | "oneOf" | "description"))
    });
    match (branch["anyOf"].as_array(), branch["oneOf"].as_array()) {
        (Some(inner), None) | (None, Some(inner)) if is_only_a_union => inner.clone(),
        _ => vec![branch],
    }
}

/// Makes one `enum` of the unit variants, with their docs in the description.
fn merge_unit_variants(schema: &mut Value) {
    let Some(Value::Array(branches)) = schema.get_mut("oneOf") else {
        return;
    };
    let is_unit = |branch: &Value| {
        branch["type"] == "string" && (branch["const"].is_string() || branch["enum"].is_array())
    };
    let (mut names, mut docs) = (Vec::new(), Vec::new());
    for branch in branches.iter().filter(|branch| is_unit(branch)) {
        names.extend(
            branch["enum"]
                .as_array()
                .cloned()
                .unwrap_or_else(|| vec![branch["const"].clone()]),
        );
        if let (Some(name), Some(doc)) = (branch["const"].as_str(), branch["description"].as_str())
        {
            docs.push(format!("- {name}: {}", Docs::parse(&[doc]).summary));
        }
    }
    if names.is_empty() {
        return;
    }
    branches.retain(|branch| !is_unit(branch));
    branches.insert(0, json!({"type": "string", "enum": names}));
    if !docs.is_empty() {
        append_description(schema, &docs.join("\n"), "\n");
    }
    schema
        .as_object_mut()
        .into_iter()
        .for_each(|keywords| hoist_only_branch(keywords, "oneOf"));
}

/// schemars has formats of its own, which no client knows.
fn replace_own_format(schema: &mut Value) {
    const DATE: &str = "[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])";
    const TIME: &str = r"([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](\.[0-9]{1,9})?";
    const ZONE: &str = r"([+-][0-9]{2}:[0-9]{2})?\[[0-9A-Za-z_/+:-]+\]";
    let (keyword, value, form) = match schema["format"].as_str() {
        Some("partial-time") => ("pattern", json!(format!("^{TIME}$")), "HH:MM:SS"),
        Some("partial-date-time") => (
            "pattern",
            json!(format!("^{DATE}T{TIME}$")),
            "YYYY-MM-DDTHH:MM:SS, with no offset",
        ),
        Some("zoned-date-time") => (
            "pattern",
            json!(format!("^{DATE}T{TIME}{ZONE}$")),
            "YYYY-MM-DDTHH:MM:SS[Area/City]",
        ),
        Some("ip") => (
            "anyOf",
            json!([{"type": "string", "format": "ipv4"}, {"type": "string", "format": "ipv6"}]),
            "an IP address",
        ),
        _ => return,
    };
    append_description(schema, &format!("Form: {form}."), " ");
    let Some(keywords) = schema.as_object_mut() else {
        return;
    };
    keywords.shift_remove("format");
    if keyword == "anyOf" && keywords.get("type").is_some_and(|name| name == "string") {
        keywords.shift_remove("type");
    }
    // A pattern of the user's own is the narrower one, and the type's parser still runs.
    keywords.entry(keyword).or_insert(value);
}

fn append_description(schema: &mut Value, text: &str, gap: &str) {
    schema["description"] = match schema["description"].as_str() {
        Some(own) if !own.is_empty() => format!("{own}{gap}{text}"),
        _ => text.to_owned(),
    }
    .into();
}

/// A serialised default spells out `None` fields, which the published schema leaves out.
fn clean_samples(schema: &mut Value) {
    fn drop_nulls(value: &mut Value, schema: &Value) {
        match value {
            Value::Array(items) => items
                .iter_mut()
                .for_each(|item| drop_nulls(item, &schema["items"])),
            Value::Object(fields) => fields.retain(|name, field| {
                let declared = schema["properties"].get(name);
                drop_nulls(field, declared.unwrap_or(&schema["additionalProperties"]));
                !field.is_null()
                    || declared.is_none()
                    || schema["required"]
                        .as_array()
                        .is_some_and(|all| all.iter().any(|one| one == name))
            }),
            _ => {}
        }
        let branches = ["anyOf", "oneOf"]
            .into_iter()
            .filter_map(|union| schema[union].as_array())
            .flatten();
        branches.for_each(|branch| drop_nulls(value, branch));
    }
    if schema.get("default").is_some() || schema.get("examples").is_some() {
        let shape = schema.clone();
        schema
            .get_mut("default")
            .into_iter()
            .for_each(|default| drop_nulls(default, &shape));
        schema
            .get_mut("examples")
            .and_then(Value::as_array_mut)
            .into_iter()
            .flatten()
            .for_each(|example| drop_nulls(example, &shape));
    }
}
