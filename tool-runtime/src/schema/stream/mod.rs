//! The fast path: checks text while serde decodes it, and builds nothing else.
//!
//! It can only accept. On anything it is unsure of, it hands over to the full check, which also
//! words the refusal. The verdicts come from [`Node::admits`], as they do there.

mod checked;
mod containers;
mod root;

use std::cell::Cell;

use serde::de::{Deserializer, Error};

use self::root::Root;
use super::Schema;
use super::constraint::Subject;
use super::node::Node;
use crate::json::Num;

/// Takes the values of the root object's properties.
pub(crate) trait Fields {
    fn take<'de, D: Deserializer<'de>>(&mut self, index: usize, value: D) -> Result<(), D::Error>;
}

/// A call's text, and what it must satisfy.
#[derive(Clone, Copy)]
pub(crate) struct Sent<'a> {
    pub text: &'a str,
    pub schema: &'a Schema,
    pub max_depth: usize,
}

/// Whether the text is valid, and all its values went to `fields`.
pub(crate) fn decode(
    Sent {
        text,
        schema,
        max_depth,
    }: Sent<'_>,
    fields: &mut impl Fields,
) -> bool {
    let pass = Pass {
        schema,
        room: Cell::new(max_depth),
        handed_over: Cell::new(false),
    };
    let at = At {
        pass: &pass,
        node: schema.root(),
    };
    let mut deserializer = serde_json::Deserializer::from_str(text);
    at.node.streams
        && deserializer.deserialize_map(Root { at, fields }).is_ok()
        && deserializer.end().is_ok()
        && !pass.handed_over.get()
}

struct Pass<'s> {
    schema: &'s Schema,
    /// How many more levels may open.
    room: Cell<usize>,
    /// Outlives the error, which a hand-written `Deserialize` may swallow.
    handed_over: Cell<bool>,
}

#[derive(Clone, Copy)]
struct At<'s> {
    pass: &'s Pass<'s>,
    node: &'s Node,
}

/// [`Node::admits`] for one kind of value each, compiled once and without the other kinds' checks.
impl At<'_> {
    fn admits_null(self) -> bool {
        self.node.admits(Subject::Null)
    }

    fn admits_bool(self, value: bool) -> bool {
        self.node.admits(Subject::Bool(value))
    }

    fn admits_integer(self, value: i128) -> bool {
        self.node.admits(Subject::Number(Num::Int(value)))
    }

    fn admits_float(self, value: f64) -> bool {
        // Only the text can tell what a larger number was.
        !Num::Float(value).exceeds_a_double()
            && self.node.admits(Subject::Number(Num::Float(value)))
    }

    fn admits_text(self, value: &str) -> bool {
        self.node.admits(Subject::Text(value))
    }

    fn admits_items(self, count: usize) -> bool {
        self.node.admits(Subject::Array(count, None))
    }

    fn admits_keys(self, seen: u64) -> bool {
        self.node.required_bits & !seen == 0
            && self
                .node
                .admits(Subject::Object(seen.count_ones() as usize, None))
    }
}

impl<'s> At<'s> {
    #[cold]
    fn hand_over<T, E: Error>(self) -> Result<T, E> {
        self.pass.handed_over.set(true);
        Err(E::custom(""))
    }

    #[inline]
    fn require<E: Error>(self, condition: bool) -> Result<(), E> {
        if condition { Ok(()) } else { self.hand_over() }
    }

    /// Runs `read` on an array or an object, one level deeper.
    #[inline]
    fn inside<T, E: Error>(self, read: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        let room = self.pass.room.get();
        self.require(room > 0)?;
        self.pass.room.set(room - 1);
        let result = read();
        self.pass.room.set(room);
        result
    }

    #[inline]
    fn watch<T, E>(self, result: Result<T, E>) -> Result<T, E> {
        if result.is_err() {
            self.pass.handed_over.set(true);
        }
        result
    }

    #[inline]
    fn enter<E: Error>(self, child: Option<&'s Node>) -> Result<Self, E> {
        match child.map(|node| self.pass.schema.resolve(node)) {
            Some(node) if node.streams => Ok(Self { node, ..self }),
            _ => self.hand_over(),
        }
    }
}
