//! Finds the unknown keywords and formats that were probably meant to be known ones.

use std::fmt::{self, Display};

use serde_json::Value;
use tool_syntax::format::Format;
use tool_syntax::name::{fold, is_a_slip_for, nearest};

use crate::schema::error::SchemaError;
use crate::schema::path;

/// It leaves out `if`, `then`, `else`, `not` and `$ref`, which too many other words are close to.
const KEYWORDS: &[&str] = &[
    "type",
    "enum",
    "const",
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
    "minLength",
    "maxLength",
    "pattern",
    "format",
    "items",
    "prefixItems",
    "additionalItems",
    "minItems",
    "maxItems",
    "uniqueItems",
    "contains",
    "minContains",
    "maxContains",
    "unevaluatedItems",
    "properties",
    "required",
    "patternProperties",
    "additionalProperties",
    "propertyNames",
    "minProperties",
    "maxProperties",
    "dependencies",
    "dependentRequired",
    "dependentSchemas",
    "unevaluatedProperties",
    "allOf",
    "anyOf",
    "oneOf",
    "nullable",
    "default",
    "description",
];

/// The wrong names that are more than a slip away, folded, each with the keyword that is meant.
const OTHER_NAMES: &[(&str, &str)] = &[
    ("min", "minimum"),
    ("max", "maximum"),
    ("minvalue", "minimum"),
    ("maxvalue", "maximum"),
    ("exclusivemin", "exclusiveMinimum"),
    ("exclusivemax", "exclusiveMaximum"),
    ("minlen", "minLength"),
    ("maxlen", "maxLength"),
    ("regex", "pattern"),
    ("unique", "uniqueItems"),
    ("property", "properties"),
    ("additionalproperty", "additionalProperties"),
];

/// A keyword or a format that checks nothing, and is nearly one that would.
#[derive(Debug, PartialEq)]
pub(crate) struct Misspelling {
    pub place: String,
    /// "keyword" or "format".
    kind: &'static str,
    written: String,
    meant: &'static str,
}

impl Misspelling {
    pub(super) fn find(keyword: &str, value: &Value, place: &str) -> Option<Self> {
        let (kind, written, meant) = if keyword == "format" {
            let name = value.as_str()?;
            ("format", name, format_meant(name)?)
        } else {
            ("keyword", keyword, keyword_meant(keyword)?)
        };
        Some(Self {
            place: path::abridge(place.to_owned()),
            kind,
            written: written.to_owned(),
            meant,
        })
    }

    /// For a schema whose author is at hand.
    pub(crate) fn to_error(&self) -> SchemaError {
        let reason = format!("{self} If it is your own, start its name with `x-`");
        SchemaError::unsupported(&self.place, reason)
    }
}

impl Display for Misspelling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            kind,
            written,
            meant,
            ..
        } = self;
        write!(
            f,
            "the {kind} `{written}` is unknown, and does nothing; did you mean `{meant}`?"
        )
    }
}

fn keyword_meant(written: &str) -> Option<&'static str> {
    const LONGEST: usize = 40;
    if written.len() > LONGEST || written.starts_with("x-") || KEYWORDS.contains(&written) {
        return None;
    }
    let folded = fold(written);
    if let Some((_, meant)) = OTHER_NAMES.iter().find(|(other, _)| *other == folded) {
        return Some(meant);
    }
    let near = KEYWORDS
        .iter()
        .copied()
        .filter(|keyword| is_a_slip_for(written, keyword));
    nearest(written, near)
}

fn format_meant(written: &str) -> Option<&'static str> {
    // `iri-reference` is a format of the standard's that is not enforced.
    if Format::named(written).is_some() || written.starts_with("x-") || written == "iri-reference" {
        return None;
    }
    // The short ones are close to other formats that are in use, such as `uuid4` and `mime`.
    Format::names().find(|name| {
        written.eq_ignore_ascii_case(name) || (name.len() > 4 && is_a_slip_for(written, name))
    })
}
