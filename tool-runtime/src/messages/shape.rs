//! What a schema asks of a value, in the terms that a sentence needs.

use serde_json::Value;
use tool_syntax::format::Format;

use crate::json::{Num, abridged};
use crate::util::text::quote;

/// One constraint.
pub(crate) enum Requirement<'a> {
    OneOf(&'a [Value]),
    AtLeast(Num),
    AtMost(Num),
    MoreThan(Num),
    LessThan(Num),
    MultipleOf(Num),
    MinCharacters(usize),
    MaxCharacters(usize),
    Pattern(&'a str),
    Format(&'static Format),
    MinItems(usize),
    MaxItems(usize),
    MinKeys(usize),
    MaxKeys(usize),
}

/// What to send.
pub(crate) enum Expected<'a> {
    Anything,
    /// The branches of a union.
    Either(Vec<Expected<'a>>),
    OneOf(&'a [Value]),
    Format(&'static Format),
    Typed {
        types: Vec<JsonType<'a>>,
        requirements: Vec<Requirement<'a>>,
    },
}

pub(crate) enum JsonType<'a> {
    Null,
    Boolean,
    String,
    Number,
    Integer,
    Array { items: Option<Box<Expected<'a>>> },
    Object { required: Vec<RequiredKey<'a>> },
}

pub(crate) struct RequiredKey<'a> {
    pub name: &'a str,
    /// Its only allowed value, which tells one branch of a union from the others.
    pub tag: Option<&'a Value>,
}

impl RequiredKey<'_> {
    /// As JSON has it.
    pub(super) fn spelt(&self) -> String {
        match self.tag {
            Some(tag) => format!("{}: {}", quote(self.name), abridged(tag)),
            None => quote(self.name),
        }
    }
}
