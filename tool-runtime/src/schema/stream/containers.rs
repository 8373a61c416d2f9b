//! Follows the items of an array and the keys of an object as they go by.

use std::fmt;

use serde::de::value::StrDeserializer;
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::At;
use super::checked::Checked;
use crate::schema::node::{Node, Types};

pub(super) struct Array<'s, A> {
    inner: A,
    at: At<'s>,
    len: usize,
}

impl<'de, 's, A: SeqAccess<'de>> Array<'s, A> {
    #[inline]
    pub(super) fn open(inner: A, at: At<'s>) -> Self {
        Self { inner, at, len: 0 }
    }

    #[inline]
    pub(super) fn close(self) -> Result<(), A::Error> {
        self.at.require(self.at.admits_items(self.len))
    }
}

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for Array<'_, A> {
    type Error = A::Error;

    #[inline]
    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, A::Error> {
        let at = self.at.enter(self.at.node.for_item(self.len))?;
        let item = self
            .at
            .watch(self.inner.next_element_seed(Checked { inner: seed, at }))?;
        self.len += usize::from(item.is_some());
        Ok(item)
    }
}

pub(super) struct Object<'s, A> {
    pub inner: A,
    at: At<'s>,
    seen: u64,
    /// One past the last key's index: keys mostly come in the order of the schema.
    next: usize,
}

impl<'de, 's, A: MapAccess<'de>> Object<'s, A> {
    #[inline]
    pub(super) fn open(inner: A, at: At<'s>) -> Result<Self, A::Error> {
        at.require(at.node.types.has(Types::OBJECT)).map(|()| Self {
            inner,
            at,
            seen: 0,
            next: 0,
        })
    }

    #[inline(always)]
    pub(super) fn next_index(&mut self) -> Result<Option<usize>, A::Error> {
        let key = Key {
            node: self.at.node,
            likely: self.next,
        };
        let Some(index) = self.at.watch(self.inner.next_key_seed(key))? else {
            return Ok(None);
        };
        self.at.require(self.seen & (1 << index) == 0)?;
        self.seen |= 1 << index;
        self.next = index + 1;
        Ok(Some(index))
    }

    #[inline]
    pub(super) fn close(self) -> Result<(), A::Error> {
        self.at.require(self.at.admits_keys(self.seen))
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Object<'_, A> {
    type Error = A::Error;

    #[inline]
    fn next_key_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, A::Error> {
        let Some(index) = self.next_index()? else {
            return Ok(None);
        };
        self.at
            .watch(seed.deserialize(StrDeserializer::new(&self.at.node.properties[index].name)))
            .map(Some)
    }

    #[inline]
    fn next_value_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<T::Value, A::Error> {
        let property = self.at.node.properties.get(self.next.wrapping_sub(1));
        let at = self.at.enter(property.map(|property| &property.node))?;
        self.at
            .watch(self.inner.next_value_seed(Checked { inner: seed, at }))
    }
}

/// Reads a key as the index of its property.
struct Key<'s> {
    node: &'s Node,
    likely: usize,
}

impl<'de> DeserializeSeed<'de> for Key<'_> {
    type Value = usize;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<usize, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for Key<'_> {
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
