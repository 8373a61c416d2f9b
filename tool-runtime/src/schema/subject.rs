//! A value as a constraint sees it.

use super::types::Types;
use crate::json::{Json, Num};

/// As much of a value as a constraint needs, so that the streaming check and the full one share it.
#[derive(Clone, Copy)]
pub(crate) enum Subject<'a> {
    Null,
    Bool(bool),
    Number(Num),
    Text(&'a str),
    /// `whole` is `None` in the streaming check, which builds no value.
    Array {
        items: usize,
        whole: Option<&'a Json<'a>>,
    },
    Object {
        keys: usize,
        whole: Option<&'a Json<'a>>,
    },
}

impl<'a> Subject<'a> {
    pub(crate) fn of(value: &'a Json<'a>) -> Self {
        match value {
            Json::Null => Self::Null,
            Json::Bool(value) => Self::Bool(*value),
            Json::Number(digits) => Self::Number(Num::parse(digits)),
            Json::String(text) => Self::Text(text),
            Json::Array(items) => Self::Array {
                items: items.len(),
                whole: Some(value),
            },
            Json::Object(entries) => Self::Object {
                keys: entries.len(),
                whole: Some(value),
            },
        }
    }

    #[inline]
    pub(crate) fn types(self) -> Types {
        match self {
            Self::Null => Types::NULL,
            Self::Bool(_) => Types::BOOLEAN,
            Self::Number(number) if number.is_integer() => Types::INTEGER,
            Self::Number(_) => Types::NUMBER,
            Self::Text(_) => Types::STRING,
            Self::Array { .. } => Types::ARRAY,
            Self::Object { .. } => Types::OBJECT,
        }
    }
}

impl Types {
    pub(crate) fn of(value: &Json<'_>) -> Self {
        Subject::of(value).types()
    }
}
