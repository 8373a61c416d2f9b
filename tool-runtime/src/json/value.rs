//! One JSON value, and its text.

use std::borrow::Cow;
use std::fmt::{self, Display, Write};

use serde_json::Value;

use super::number::Num;
use crate::util::text::shorten;

/// A key of an object, and its value.
pub(crate) type KeyAndValue<'a> = (Cow<'a, str>, Json<'a>);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Json<'a> {
    Null,
    Bool(bool),
    Number(Cow<'a, str>),
    String(Cow<'a, str>),
    Array(Vec<Json<'a>>),
    Object(Vec<KeyAndValue<'a>>),
}

impl<'a> Json<'a> {
    pub(crate) fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    pub(crate) fn is_object(&self) -> bool {
        matches!(self, Self::Object(_))
    }

    pub(crate) fn is_container(&self) -> bool {
        matches!(self, Self::Array(_) | Self::Object(_))
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Json<'a>> {
        let Self::Object(entries) = self else {
            return None;
        };
        let (_, value) = entries.iter().find(|(name, _)| name == key)?;
        Some(value)
    }

    /// How many values this one is made of, with long text counted as several.
    pub(crate) fn size(&self) -> usize {
        let inside = match self {
            Self::Null | Self::Bool(_) => 0,
            Self::Number(text) | Self::String(text) => text.len() / 16,
            Self::Array(items) => items.iter().map(Self::size).sum(),
            Self::Object(entries) => entries
                .iter()
                .map(|(key, value)| key.len() / 16 + value.size())
                .sum(),
        };
        1 + inside
    }

    pub(crate) fn into_owned(self) -> Json<'static> {
        let own = |text: Cow<'_, str>| Cow::Owned(text.into_owned());
        match self {
            Self::Null => Json::Null,
            Self::Bool(value) => Json::Bool(value),
            Self::Number(digits) => Json::Number(own(digits)),
            Self::String(text) => Json::String(own(text)),
            Self::Array(items) => Json::Array(items.into_iter().map(Self::into_owned).collect()),
            Self::Object(entries) => {
                let owned = entries
                    .into_iter()
                    .map(|(key, value)| (own(key), value.into_owned()));
                Json::Object(owned.collect())
            }
        }
    }

    /// Text that is the same for two values exactly when JSON Schema calls them equal.
    ///
    /// Stored lookups hold digests of it, so it is part of their format.
    pub(crate) fn canonical(&self) -> String {
        Canonical(self).to_string()
    }
}

/// A value of a schema, short enough for a message.
pub(crate) fn abridged(value: &Value) -> String {
    shorten(&value.to_string(), 80).into_owned()
}

impl<'a> From<&'a Value> for Json<'a> {
    fn from(value: &'a Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(value) => Self::Bool(*value),
            Value::Number(number) => Self::Number(number.to_string().into()),
            Value::String(text) => Self::String(text.into()),
            Value::Array(items) => Self::Array(items.iter().map(Self::from).collect()),
            Value::Object(map) => Self::Object(
                map.iter()
                    .map(|(key, value)| (key.into(), value.into()))
                    .collect(),
            ),
        }
    }
}

impl Display for Json<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("null"),
            Self::Bool(value) => value.fmt(f),
            Self::Number(digits) => f.write_str(digits),
            Self::String(text) => f.write_str(&quoted(text)),
            Self::Array(items) => write_between(f, ['[', ']'], items, |f, item| item.fmt(f)),
            Self::Object(entries) => write_between(f, ['{', '}'], entries, |f, (key, value)| {
                write!(f, "{}:{value}", quoted(key))
            }),
        }
    }
}

struct Canonical<'j, 'a>(&'j Json<'a>);

impl Display for Canonical<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Json::Number(digits) => f.write_str(&Num::canonical(digits)),
            Json::Array(items) => write_between(f, ['[', ']'], items, |f, item| Self(item).fmt(f)),
            Json::Object(entries) => {
                let mut sorted: Vec<(String, &Json<'_>)> = entries
                    .iter()
                    .map(|(key, value)| (quoted(key), value))
                    .collect();
                sorted.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
                write_between(f, ['{', '}'], &sorted, |f, (key, value)| {
                    write!(f, "{key}:{}", Self(value))
                })
            }
            scalar => scalar.fmt(f),
        }
    }
}

fn quoted(text: &str) -> String {
    serde_json::to_string(text).expect("any text can be written as JSON")
}

fn write_between<'t, T>(
    f: &mut fmt::Formatter<'_>,
    [open, close]: [char; 2],
    members: &'t [T],
    write: impl Fn(&mut fmt::Formatter<'_>, &'t T) -> fmt::Result,
) -> fmt::Result {
    f.write_char(open)?;
    for (index, member) in members.iter().enumerate() {
        if index > 0 {
            f.write_char(',')?;
        }
        write(f, member)?;
    }
    f.write_char(close)
}
