//! The full path: builds the JSON, repairs it, and finds every problem in it.

use super::options::Options;
use super::rejection::{invalid_arguments, too_large};
use super::{envelope, markup};
use crate::error::{Problem, Repair, ToolError};
use crate::json::{self, Json};
use crate::messages::{Fault, Language, Mended, Refusal, Setback};
use crate::schema::path::ValuePath;
use crate::schema::{Repairs, Schema, Walk};

/// The keys under which models nest their arguments.
const WRAPPERS: &[&str] = &["arguments", "args", "parameters", "params", "input"];

pub(super) struct Settled<'a> {
    pub json: Json<'a>,
    pub repairs: Vec<Repair>,
}

pub(super) fn check<'a>(
    tool: &str,
    schema: &Schema,
    options: &Options,
    allows_markup: bool,
    language: Language,
    text: &'a str,
) -> Result<Settled<'a>, ToolError> {
    if text.len() > options.max_bytes {
        let refusal = Refusal::ArgumentsTooLarge {
            bytes: text.len(),
            max_bytes: options.max_bytes,
        };
        return Err(too_large(refusal, language));
    }
    let budget = Walk::budget_for(text.len());
    let mut walk = Walk::new(schema, &budget).in_language(language);
    let mut repairs = Repairs::new(options.repair, options.max_depth, language);

    let mut json = envelope::open(text, options, &mut repairs)?;
    drop_ignored_keys(schema, options, &mut json, &mut repairs);
    if options.repair
        && let Some(inner) = wrapped(tool, schema, &json)
        && !walk.accepts(schema.root(), &json)
    {
        repairs.add(&ValuePath::ROOT, Mended::Wrapper);
        json = envelope::open(&inner.to_string(), options, &mut repairs)?.into_owned();
        drop_ignored_keys(schema, options, &mut json, &mut repairs);
    }

    walk.check_keys(&json, &ValuePath::ROOT);
    if options.repair {
        walk.repair_lookalikes(&mut json, &mut repairs);
    }
    walk.settle(schema.root(), &mut json, &ValuePath::ROOT, &mut repairs);
    let is_valid = walk.check_root(&json);
    // Otherwise a key that the schema itself refuses would be listed twice.
    if is_valid {
        walk.refuse_lookalikes(&mut json);
        walk.check_as_received(&json);
    }
    let Some(mut problems) = walk.finish() else {
        return Err(
            ToolError::setback("arguments_too_large", Setback::ArgumentsTooIntricate).retryable(),
        );
    };
    if !allows_markup && markup::may_be_in(text) {
        markup::find(schema, &json, &mut problems);
    }
    for path in repairs.inexact() {
        problems.add(|language| Problem::of_kind("type", path, Fault::InexactNumber, language));
    }
    if !is_valid || !problems.listed.is_empty() {
        return Err(invalid_arguments(tool, problems));
    }
    Ok(Settled {
        json,
        repairs: repairs.into_list(),
    })
}

/// The JSON that [`check`] would give for a text that the fast path has accepted.
pub(super) fn read_valid<'a>(
    schema: &Schema,
    options: &Options,
    text: &'a str,
) -> Option<Json<'a>> {
    let mut json = json::read(text, options.max_depth).ok()?;
    let budget = Walk::budget_for(text.len());
    let mut walk = Walk::new(schema, &budget);
    // It needs no repair, but a `null` in it may stand for a key that is left out.
    let mut repairs = Repairs::new(false, options.max_depth, Language::English);
    walk.settle(schema.root(), &mut json, &ValuePath::ROOT, &mut repairs);
    walk.finish().map(|_| json)
}

fn drop_ignored_keys(
    schema: &Schema,
    options: &Options,
    json: &mut Json<'_>,
    repairs: &mut Repairs,
) {
    let Json::Object(entries) = json else { return };
    entries.retain(|(key, _)| {
        let is_listed = options.ignored_keys.iter().any(|ignored| ignored == key);
        if is_listed && schema.parameter(key).is_none() {
            repairs.add(&ValuePath::ROOT.key(key), Mended::IgnoredKey);
            return false;
        }
        true
    });
}

/// The inside of `{"arguments": ..}`, unless the key could be meant for a parameter.
fn wrapped<'j, 'a>(tool: &str, schema: &Schema, json: &'j Json<'a>) -> Option<&'j Json<'a>> {
    let Json::Object(entries) = json else {
        return None;
    };
    // Some models send the whole call, with the tool's name beside the arguments.
    let mut others = entries.iter().filter(|(key, value)| {
        let names_the_tool = key == "name" && value.as_str() == Some(tool);
        !names_the_tool || schema.parameter(key).is_some()
    });
    let (key, inner) = others.next()?;
    if others.next().is_some() || !WRAPPERS.contains(&key.as_ref()) {
        return None;
    }
    let mut parameters = schema.root().properties.iter();
    if parameters.any(|parameter| parameter.name.eq_ignore_ascii_case(key)) {
        return None;
    }
    match inner {
        Json::Object(_) => Some(inner),
        Json::String(text) if text.trim_start().starts_with('{') => Some(inner),
        _ => None,
    }
}
