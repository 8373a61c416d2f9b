//! Follows the keys of an object as they go by.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, Visitor};

use super::cursor::NextNode;
use crate::schema::node::{Node, Property};
use crate::schema::types::Types;

pub(super) struct Keys<'s, A> {
    pub map: A,
    pub at: NextNode<'s>,
    /// A bit for each property that has come.
    seen: u64,
    /// One past the last key's index.
    next: usize,
}

impl<'de, 's, A: MapAccess<'de>> Keys<'s, A> {
    #[inline]
    pub(super) fn open(map: A, at: NextNode<'s>) -> Result<Self, A::Error> {
        at.require(at.node.types.has(Types::OBJECT))?;
        Ok(Self {
            map,
            at,
            seen: 0,
            next: 0,
        })
    }

    /// Reads the next key, as the index of its property.
    #[inline(always)]
    pub(super) fn next_index(&mut self) -> Result<Option<usize>, A::Error> {
        let key = PropertyIndex {
            node: self.at.node,
            likely: self.next,
        };
        let Some(index) = self.at.watch(self.map.next_key_seed(key))? else {
            return Ok(None);
        };
        let is_new = self.seen & (1 << index) == 0;
        self.at.require(is_new)?;
        self.seen |= 1 << index;
        self.next = index + 1;
        Ok(Some(index))
    }

    /// The property of the last key, unless none has come yet.
    #[inline]
    pub(super) fn last(&self) -> Option<&'s Property> {
        self.at.node.properties.get(self.next.wrapping_sub(1))
    }

    #[inline]
    pub(super) fn close(self) -> Result<(), A::Error> {
        self.at.require(self.at.admits_keys(self.seen))
    }
}

/// Reads a key as the index of its property.
struct PropertyIndex<'s> {
    node: &'s Node,
    /// Models mostly send keys in the schema's order. This guess, with `Property::is_named`, shows
    /// in the benchmark as 7% of decoding.
    likely: usize,
}

impl<'de> DeserializeSeed<'de> for PropertyIndex<'_> {
    type Value = usize;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<usize, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for PropertyIndex<'_> {
    type Value = usize;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a key")
    }

    #[inline]
    fn visit_str<E: Error>(self, key: &str) -> Result<usize, E> {
        match self.node.properties.get(self.likely) {
            Some(property) if property.is_named(key) => Ok(self.likely),
            _ => self.node.position(key).ok_or_else(|| E::custom("")),
        }
    }
}
