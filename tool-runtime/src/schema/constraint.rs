//! Each constraint in one place: its keyword, its check and its words.

use std::fmt::{self, Display};

use serde_json::Value;
use tool_syntax::format::Format;
use tool_syntax::pattern::Pattern;

use super::choices::Choices;
use super::node::Types;
use crate::json::{Json, Num};
use crate::text::{count, list, shorten};

/// As much of a value as a constraint needs, so that the streaming check and the full one share it.
#[derive(Clone, Copy)]
pub(crate) enum Subject<'a> {
    Null,
    Bool(bool),
    Number(Num),
    Text(&'a str),
    /// A length, and the value where it has been built.
    Array(usize, Option<&'a Json<'a>>),
    Object(usize, Option<&'a Json<'a>>),
}

impl<'a> Subject<'a> {
    pub(crate) fn of(value: &'a Json<'a>) -> Self {
        match value {
            Json::Null => Self::Null,
            Json::Bool(value) => Self::Bool(*value),
            Json::Number(digits) => Self::Number(Num::parse(digits)),
            Json::String(text) => Self::Text(text),
            Json::Array(items) => Self::Array(items.len(), Some(value)),
            Json::Object(entries) => Self::Object(entries.len(), Some(value)),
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
            Self::Array(..) => Types::ARRAY,
            Self::Object(..) => Types::OBJECT,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Constraint {
    Choices(Choices),
    Minimum(Num),
    Maximum(Num),
    Above(Num),
    Below(Num),
    MultipleOf(Num),
    MinLength(usize),
    MaxLength(usize),
    Pattern(Pattern),
    Format(&'static Format),
    MinItems(usize),
    MaxItems(usize),
    MinKeys(usize),
    MaxKeys(usize),
}

impl Constraint {
    /// `None` if `keyword` is no constraint. The bytes that compiling a pattern takes are added to `spent`.
    pub(crate) fn parse(
        keyword: &str,
        value: &Value,
        spent: &mut usize,
    ) -> Option<Result<Self, String>> {
        let malformed = |expected: &str| format!("`{keyword}` must be {expected}");
        let number = || Num::of(value).ok_or_else(|| malformed("a number"));
        let text = || value.as_str().ok_or_else(|| malformed("a string"));
        let size = || match Num::of(value) {
            Some(Num::Int(size)) if size >= 0 => Ok(usize::try_from(size).unwrap_or(usize::MAX)),
            _ => Err(malformed("a whole number, zero or more")),
        };
        Some(match keyword {
            "enum" => value
                .as_array()
                .cloned()
                .map(|all| Self::Choices(all.into()))
                .ok_or_else(|| malformed("an array")),
            "const" => Ok(Self::Choices(vec![value.clone()].into())),
            "minimum" => number().map(Self::Minimum),
            "maximum" => number().map(Self::Maximum),
            "exclusiveMinimum" => number().map(Self::Above),
            "exclusiveMaximum" => number().map(Self::Below),
            "multipleOf" => number()
                .ok()
                .filter(|step| *step > Num::Int(0))
                .map(Self::MultipleOf)
                .ok_or_else(|| malformed("above zero")),
            "minLength" => size().map(Self::MinLength),
            "maxLength" => size().map(Self::MaxLength),
            "pattern" => text()
                .and_then(|source| {
                    Pattern::new_counting(source, spent).map_err(|why| format!("`pattern`: {why}"))
                })
                .map(Self::Pattern),
            "format" => text().and_then(|name| {
                Format::named(name).map(Self::Format).ok_or_else(|| {
                    format!(
                        "the `format` \"{}\" is not enforced; use a pattern or one of {}",
                        shorten(name, 40),
                        list(Format::names())
                    )
                })
            }),
            "minItems" => size().map(Self::MinItems),
            "maxItems" => size().map(Self::MaxItems),
            "minProperties" => size().map(Self::MinKeys),
            "maxProperties" => size().map(Self::MaxKeys),
            _ => return None,
        })
    }

    pub(crate) fn name(&self) -> &'static str {
        match self {
            Self::Choices(_) => "enum",
            Self::Minimum(_) => "minimum",
            Self::Maximum(_) => "maximum",
            Self::Above(_) => "exclusiveMinimum",
            Self::Below(_) => "exclusiveMaximum",
            Self::MultipleOf(_) => "multipleOf",
            Self::MinLength(_) => "minLength",
            Self::MaxLength(_) => "maxLength",
            Self::Pattern(_) => "pattern",
            Self::Format(_) => "format",
            Self::MinItems(_) => "minItems",
            Self::MaxItems(_) => "maxItems",
            Self::MinKeys(_) => "minProperties",
            Self::MaxKeys(_) => "maxProperties",
        }
    }

    pub(crate) fn value(&self) -> Value {
        match self {
            Self::Choices(choices) => choices.to_vec().into(),
            Self::Minimum(n)
            | Self::Maximum(n)
            | Self::Above(n)
            | Self::Below(n)
            | Self::MultipleOf(n) => n.to_value(),
            Self::MinLength(n) | Self::MinItems(n) | Self::MinKeys(n) => (*n).into(),
            Self::MaxLength(n) | Self::MaxItems(n) | Self::MaxKeys(n) => (*n).into(),
            Self::Pattern(pattern) => pattern.as_str().into(),
            Self::Format(format) => format.name.into(),
        }
    }

    /// The types that the constraint says something about.
    pub(crate) fn applies_to(&self) -> Types {
        match self {
            Self::Choices(_) => Types::ANY,
            Self::Minimum(_)
            | Self::Maximum(_)
            | Self::Above(_)
            | Self::Below(_)
            | Self::MultipleOf(_) => Types::NUMBER,
            Self::MinLength(_) | Self::MaxLength(_) | Self::Pattern(_) | Self::Format(_) => {
                Types::STRING
            }
            Self::MinItems(_) | Self::MaxItems(_) => Types::ARRAY,
            Self::MinKeys(_) | Self::MaxKeys(_) => Types::OBJECT,
        }
    }

    #[inline(always)]
    pub(crate) fn holds(&self, subject: Subject<'_>) -> bool {
        match (self, subject) {
            (Self::Choices(choices), _) => choices.include(subject),
            (Self::Minimum(bound), Subject::Number(number)) => number >= *bound,
            (Self::Maximum(bound), Subject::Number(number)) => number <= *bound,
            (Self::Above(bound), Subject::Number(number)) => number > *bound,
            (Self::Below(bound), Subject::Number(number)) => number < *bound,
            (Self::MultipleOf(step), Subject::Number(number)) => number.is_multiple_of(*step),
            // A character takes one to four bytes, which mostly settles it without counting.
            (Self::MinLength(min), Subject::Text(text)) => {
                text.len().div_ceil(4) >= *min || characters(text) >= *min
            }
            (Self::MaxLength(max), Subject::Text(text)) => {
                text.len() <= *max || characters(text) <= *max
            }
            (Self::Pattern(pattern), Subject::Text(text)) => pattern.is_match(text),
            (Self::Format(format), Subject::Text(text)) => format.accepts(text),
            (Self::MinItems(min), Subject::Array(len, _))
            | (Self::MinKeys(min), Subject::Object(len, _)) => len >= *min,
            (Self::MaxItems(max), Subject::Array(len, _))
            | (Self::MaxKeys(max), Subject::Object(len, _)) => len <= *max,
            _ => true,
        }
    }
}

#[inline(never)]
fn characters(text: &str) -> usize {
    if text.is_ascii() {
        text.len()
    } else {
        text.chars().count()
    }
}

/// The end of a sentence that starts with "must".
impl Display for Constraint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (words, value): (&str, &dyn Display) = match self {
            Self::Choices(choices) => match &**choices {
                [only] => ("be ", &show(only)),
                _ => ("be one of ", &list(choices.iter().map(show))),
            },
            Self::Minimum(bound) => ("be at least ", bound),
            Self::Maximum(bound) => ("be at most ", bound),
            Self::Above(bound) => ("be more than ", bound),
            Self::Below(bound) => ("be less than ", bound),
            Self::MultipleOf(step) => ("be a multiple of ", step),
            Self::MinLength(min) => ("have at least ", &count(*min, "character")),
            Self::MaxLength(max) => ("have at most ", &count(*max, "character")),
            Self::Pattern(pattern) => ("match the pattern ", &pattern.as_str()),
            Self::Format(format) => ("be ", &format.form),
            Self::MinItems(min) => ("have at least ", &count(*min, "item")),
            Self::MaxItems(max) => ("have at most ", &count(*max, "item")),
            Self::MinKeys(min) => ("have at least ", &count(*min, "key")),
            Self::MaxKeys(max) => ("have at most ", &count(*max, "key")),
        };
        f.write_str(words)?;
        value.fmt(f)
    }
}

pub(crate) fn show(choice: &Value) -> String {
    shorten(&choice.to_string(), 80).into_owned()
}

/// A number type as schemars and OpenAPI name it in `format`.
pub(crate) struct Width {
    pub name: &'static str,
    pub min: Num,
    pub max: Num,
}

impl Width {
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        macro_rules! integers {
            ($($name:literal $type:ty),*) => {
                &[
                    $(Width { name: $name, min: Num::Int(<$type>::MIN as i128), max: Num::Int(<$type>::MAX as i128) },)*
                    Width { name: "uint128", min: Num::Int(0), max: Num::Float(u128::MAX as f64) },
                    Width { name: "float", min: Num::Float(f32::MIN as f64), max: Num::Float(f32::MAX as f64) },
                    Width { name: "double", min: Num::Float(f64::MIN), max: Num::Float(f64::MAX) },
                ]
            };
        }
        static ALL: &[Width] = integers!(
            "int8" i8, "int16" i16, "int32" i32, "int64" i64, "int128" i128, "int" isize,
            "uint8" u8, "uint16" u16, "uint32" u32, "uint64" u64, "uint" usize
        );
        ALL.iter().find(|width| width.name == name)
    }
}
