//! Where the streaming check is in the schema, and whether it has given up.

use std::cell::Cell;

use serde::de::Error;

use crate::json::Num;
use crate::schema::node::Node;
use crate::schema::subject::Subject;
use crate::schema::tree::Schema;
use crate::schema::types::Types;

/// One pass over a text.
pub(super) struct Pass<'s> {
    schema: &'s Schema,
    /// How many more levels may open.
    room: Cell<usize>,
    /// Outlives the error, which a hand-written `Deserialize` may swallow.
    gave_up: Cell<bool>,
}

impl<'s> Pass<'s> {
    #[inline]
    pub(super) fn new(schema: &'s Schema, max_depth: usize) -> Self {
        Self {
            schema,
            room: Cell::new(max_depth),
            gave_up: Cell::new(false),
        }
    }

    #[inline]
    pub(super) fn root(&self) -> NextNode<'_> {
        NextNode {
            pass: self,
            node: self.schema.root(),
        }
    }

    #[inline]
    pub(super) fn gave_up(&self) -> bool {
        self.gave_up.get()
    }
}

/// The node that the next value must satisfy.
#[derive(Clone, Copy)]
pub(super) struct NextNode<'s> {
    pass: &'s Pass<'s>,
    pub node: &'s Node,
}

/// [`Node::admits`] for one kind of value each, compiled once and without the other kinds' checks.
impl NextNode<'_> {
    pub(super) fn admits_null(self) -> bool {
        self.node.admits(Subject::Null)
    }

    pub(super) fn admits_bool(self, value: bool) -> bool {
        self.node.admits(Subject::Bool(value))
    }

    pub(super) fn admits_integer(self, value: i128) -> bool {
        self.node.admits(Subject::Number(Num::Int(value)))
    }

    pub(super) fn admits_float(self, value: f64) -> bool {
        // Only the text can tell what a larger number was.
        !Num::Float(value).exceeds_a_double()
            && self.node.admits(Subject::Number(Num::Float(value)))
    }

    // This shortcut, with those in `Choices::include`, `characters` and `Slots::finish`, gains 5%
    // of decoding medium arguments.
    #[inline]
    pub(super) fn admits_text(self, value: &str) -> bool {
        if self.node.constraints.is_empty() {
            return self.node.types.has(Types::STRING);
        }
        self.admits_constrained_text(value)
    }

    fn admits_constrained_text(self, value: &str) -> bool {
        self.node.admits(Subject::Text(value))
    }

    pub(super) fn admits_items(self, count: usize) -> bool {
        self.node.admits(Subject::Array {
            items: count,
            whole: None,
        })
    }

    /// `seen` has a bit for each property that was sent.
    pub(super) fn admits_keys(self, seen: u64) -> bool {
        let keys = seen.count_ones() as usize;
        let none_missing = self.node.required_bits & !seen == 0;
        none_missing && self.node.admits(Subject::Object { keys, whole: None })
    }
}

impl<'s> NextNode<'s> {
    #[cold]
    pub(super) fn give_up<T, E: Error>(self) -> Result<T, E> {
        self.pass.gave_up.set(true);
        Err(E::custom(""))
    }

    #[inline]
    pub(super) fn require<E: Error>(self, condition: bool) -> Result<(), E> {
        if condition { Ok(()) } else { self.give_up() }
    }

    /// Runs `read` on an array or an object, one level deeper.
    #[inline]
    pub(super) fn inside<T, E: Error>(self, read: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        let room = self.pass.room.get();
        self.require(room > 0)?;
        self.pass.room.set(room - 1);
        let result = read();
        self.pass.room.set(room);
        result
    }

    /// Gives up on any error, even one that the type goes on to swallow.
    #[inline]
    pub(super) fn watch<T, E>(self, result: Result<T, E>) -> Result<T, E> {
        if result.is_err() {
            self.pass.gave_up.set(true);
        }
        result
    }

    #[inline]
    pub(super) fn enter<E: Error>(self, child: Option<&'s Node>) -> Result<Self, E> {
        match child.map(|node| self.pass.schema.resolve(node)) {
            Some(node) if node.streams => Ok(Self { node, ..self }),
            _ => self.give_up(),
        }
    }
}
