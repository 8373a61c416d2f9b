//! Each constraint in one place: its keyword, its check and what a message says of it.

use serde_json::Value;
use tool_syntax::format::Format;
use tool_syntax::pattern::Pattern;

use super::choices::Choices;
use super::error::SchemaError;
use super::subject::Subject;
use super::types::Types;
use crate::json::Num;
use crate::messages::Requirement;
use crate::messages::english::list;
use crate::util::budget::Budget;
use crate::util::text::shorten;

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
    /// `None` if `keyword` is no constraint. The bytes that a pattern takes are charged to `budget`.
    pub(crate) fn parse(
        keyword: &str,
        value: &Value,
        place: &str,
        budget: &Budget,
    ) -> Result<Option<Self>, SchemaError> {
        let must_be = |expected: &str| SchemaError::wrong_value(place, keyword, expected);
        let number = || Num::of(value).ok_or_else(|| must_be("a number"));
        let text = || value.as_str().ok_or_else(|| must_be("a string"));
        let size = || match Num::of(value) {
            Some(Num::Int(size)) if size >= 0 => Ok(usize::try_from(size).unwrap_or(usize::MAX)),
            _ => Err(must_be("a whole number, zero or more")),
        };
        let constraint = match keyword {
            "enum" => match value {
                Value::Array(choices) => Self::Choices(choices.clone().into()),
                _ => return Err(must_be("an array")),
            },
            "const" => Self::Choices(vec![value.clone()].into()),
            "minimum" => Self::Minimum(number()?),
            "maximum" => Self::Maximum(number()?),
            "exclusiveMinimum" => Self::Above(number()?),
            "exclusiveMaximum" => Self::Below(number()?),
            "multipleOf" => match Num::of(value) {
                Some(step) if step > Num::Int(0) => Self::MultipleOf(step),
                _ => return Err(must_be("above zero")),
            },
            "minLength" => Self::MinLength(size()?),
            "maxLength" => Self::MaxLength(size()?),
            "pattern" => Self::Pattern(compile_pattern(keyword, text()?, place, budget)?),
            "format" => Self::Format(enforced_format(text()?, place)?),
            "minItems" => Self::MinItems(size()?),
            "maxItems" => Self::MaxItems(size()?),
            "minProperties" => Self::MinKeys(size()?),
            "maxProperties" => Self::MaxKeys(size()?),
            _ => return Ok(None),
        };
        Ok(Some(constraint))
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

    pub(crate) fn requirement(&self) -> Requirement<'_> {
        match self {
            Self::Choices(choices) => Requirement::OneOf(choices),
            Self::Minimum(bound) => Requirement::AtLeast(*bound),
            Self::Maximum(bound) => Requirement::AtMost(*bound),
            Self::Above(bound) => Requirement::MoreThan(*bound),
            Self::Below(bound) => Requirement::LessThan(*bound),
            Self::MultipleOf(step) => Requirement::MultipleOf(*step),
            Self::MinLength(min) => Requirement::MinCharacters(*min),
            Self::MaxLength(max) => Requirement::MaxCharacters(*max),
            Self::Pattern(pattern) => Requirement::Pattern(pattern.as_str()),
            Self::Format(format) => Requirement::Format(format),
            Self::MinItems(min) => Requirement::MinItems(*min),
            Self::MaxItems(max) => Requirement::MaxItems(*max),
            Self::MinKeys(min) => Requirement::MinKeys(*min),
            Self::MaxKeys(max) => Requirement::MaxKeys(*max),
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

    pub(super) fn is_numeric(&self) -> bool {
        self.applies_to() == Types::NUMBER
    }

    // `Node::admits` gives the reason.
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
            (Self::MinItems(min), Subject::Array { items, .. }) => items >= *min,
            (Self::MaxItems(max), Subject::Array { items, .. }) => items <= *max,
            (Self::MinKeys(min), Subject::Object { keys, .. }) => keys >= *min,
            (Self::MaxKeys(max), Subject::Object { keys, .. }) => keys <= *max,
            // A constraint says nothing about values of other types.
            _ => true,
        }
    }
}

// Out of line, so that `holds` stays small. `mixed` in `json/number.rs` has the figure.
#[inline(never)]
fn characters(text: &str) -> usize {
    // For a short text, this test is quicker than counting. `admits_text` has the figure.
    if text.is_ascii() {
        return text.len();
    }
    text.chars().count()
}

pub(super) fn compile_pattern(
    keyword: &str,
    source: &str,
    place: &str,
    budget: &Budget,
) -> Result<Pattern, SchemaError> {
    let mut bytes = 0;
    let compiled = Pattern::new_counting(source, &mut bytes);
    budget.spend(bytes);
    compiled.map_err(|why| SchemaError::unsupported(place, format!("`{keyword}`: {why}")))
}

fn enforced_format(name: &str, place: &str) -> Result<&'static Format, SchemaError> {
    Format::named(name).ok_or_else(|| {
        let name = shorten(name, 40);
        let known = list(Format::names());
        let reason =
            format!("the `format` \"{name}\" is not enforced; use a pattern or one of {known}");
        SchemaError::unsupported(place, reason)
    })
}
