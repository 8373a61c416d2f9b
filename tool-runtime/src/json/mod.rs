//! JSON exactly as it was sent. Unlike `serde_json::Value`, it keeps repeated keys and every digit.

mod number;
pub(crate) mod outline;
mod read;

use std::borrow::Cow;
use std::fmt::{self, Display, Write};

use serde_json::Value;

pub(crate) use self::number::Num;
pub(crate) use self::read::{ReadError, read};
use crate::text::{count, quote, shorten, write_json_string};

pub(crate) type Entry<'a> = (Cow<'a, str>, Json<'a>);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Json<'a> {
    Null,
    Bool(bool),
    Number(Cow<'a, str>),
    String(Cow<'a, str>),
    Array(Vec<Json<'a>>),
    Object(Vec<Entry<'a>>),
}

impl<'a> Json<'a> {
    pub(crate) fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Json<'a>> {
        let Self::Object(entries) = self else { return None };
        entries.iter().find(|(name, _)| name == key).map(|(_, value)| value)
    }

    /// How many values this one is made of.
    pub(crate) fn size(&self) -> usize {
        1 + match self {
            Self::Array(items) => items.iter().map(Self::size).sum(),
            Self::Object(entries) => entries.iter().map(|(_, value)| value.size()).sum(),
            _ => 0,
        }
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
                Json::Object(entries.into_iter().map(|(key, value)| (own(key), value.into_owned())).collect())
            }
        }
    }

    /// Text that is the same for two values exactly when JSON Schema calls them equal.
    pub(crate) fn canonical(&self) -> String {
        match self {
            Self::Number(digits) => Num::canonical(digits),
            Self::Array(items) => format!("[{}]", items.iter().map(Self::canonical).collect::<Vec<_>>().join(",")),
            Self::Object(entries) => {
                let mut entries: Vec<String> =
                    entries.iter().map(|(key, value)| format!("{}:{}", Quoted(key), value.canonical())).collect();
                entries.sort_unstable();
                format!("{{{}}}", entries.join(","))
            }
            _ => self.to_string(),
        }
    }

    /// A short form for a message.
    pub(crate) fn preview(&self) -> impl Display {
        fmt::from_fn(move |f| match self {
            Self::String(text) => quote(text).fmt(f),
            Self::Number(digits) => f.write_str(&shorten(digits, 45)),
            Self::Array(items) => write!(f, "an array of {}", count(items.len(), "item")),
            Self::Object(_) => f.write_str("an object"),
            Self::Null | Self::Bool(_) => self.fmt(f),
        })
    }
}

impl<'a> From<&'a Value> for Json<'a> {
    fn from(value: &'a Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(value) => Self::Bool(*value),
            Value::Number(number) => Self::Number(number.to_string().into()),
            Value::String(text) => Self::String(text.into()),
            Value::Array(items) => Self::Array(items.iter().map(Self::from).collect()),
            Value::Object(map) => Self::Object(map.iter().map(|(key, value)| (key.into(), value.into())).collect()),
        }
    }
}

impl Display for Json<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = |index: usize| if index == 0 { "" } else { "," };
        match self {
            Self::Null => f.write_str("null"),
            Self::Bool(value) => value.fmt(f),
            Self::Number(digits) => f.write_str(digits),
            Self::String(text) => Quoted(text).fmt(f),
            Self::Array(items) => {
                f.write_char('[')?;
                items.iter().enumerate().try_for_each(|(index, item)| write!(f, "{}{item}", comma(index)))?;
                f.write_char(']')
            }
            Self::Object(entries) => {
                f.write_char('{')?;
                for (index, (key, value)) in entries.iter().enumerate() {
                    write!(f, "{}{}:{value}", comma(index), Quoted(key))?;
                }
                f.write_char('}')
            }
        }
    }
}

struct Quoted<'a>(&'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_json_string(self.0, f)
    }
}
