//! The fast path: checks text while serde decodes it, and builds nothing else.
//!
//! It can only accept. On anything it is unsure of, it hands over to the full check, which also
//! words the refusal. The verdicts come from [`Node::admits`], as they do there.

use std::cell::Cell;
use std::fmt;

use serde::de::value::StrDeserializer;
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::Schema;
use super::constraint::Subject;
use super::node::{Node, Types};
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
pub(crate) fn decode(Sent { text, schema, max_depth }: Sent<'_>, fields: &mut impl Fields) -> bool {
    let pass = Pass { schema, room: Cell::new(max_depth), handed_over: Cell::new(false) };
    let at = At { pass: &pass, node: schema.root() };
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
        !Num::Float(value).exceeds_a_double() && self.node.admits(Subject::Number(Num::Float(value)))
    }

    fn admits_text(self, value: &str) -> bool {
        self.node.admits(Subject::Text(value))
    }

    fn admits_items(self, count: usize) -> bool {
        self.node.admits(Subject::Array(count, None))
    }

    fn admits_keys(self, seen: u64) -> bool {
        self.node.required_bits & !seen == 0 && self.node.admits(Subject::Object(seen.count_ones() as usize, None))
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

struct Root<'s, F> {
    at: At<'s>,
    fields: &'s mut F,
}

impl<'de, F: Fields> Visitor<'de> for Root<'_, F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    #[inline]
    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<(), A::Error> {
        self.at.inside(|| {
            let mut object = Object::open(map, self.at)?;
            while let Some(index) = object.next_index()? {
                let property = &self.at.node.properties[index];
                let at = self.at.enter(Some(&property.node))?;
                object.inner.next_value_seed(Parameter {
                    at,
                    index,
                    required: property.required,
                    fields: self.fields,
                })?;
            }
            object.close()
        })
    }
}

/// One value of the root object. Strict modes send `null` for each one that they leave out.
struct Parameter<'s, F> {
    at: At<'s>,
    index: usize,
    required: bool,
    fields: &'s mut F,
}

impl<'de, F: Fields> DeserializeSeed<'de> for Parameter<'_, F> {
    type Value = ();

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        if self.required { self.visit_some(deserializer) } else { deserializer.deserialize_option(self) }
    }
}

impl<'de, F: Fields> Visitor<'de> for Parameter<'_, F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_none<E: Error>(self) -> Result<(), E> {
        // Where the schema allows `null`, it is a value.
        self.at.require(!self.at.admits_null())
    }

    #[inline]
    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        self.fields.take(self.index, Checked { inner: deserializer, at: self.at })
    }
}

/// A deserializer, a visitor or a seed for the value that `at` describes.
struct Checked<'s, T> {
    inner: T,
    at: At<'s>,
}

impl<'de, T: DeserializeSeed<'de>> DeserializeSeed<'de> for Checked<'_, T> {
    type Value = T::Value;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<T::Value, D::Error> {
        self.inner.deserialize(Checked { inner: deserializer, at: self.at })
    }
}

macro_rules! forward {
    ($($method:ident($($type:ty),*) => $to:ident;)*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, $(_: $type,)* visitor: V) -> Result<V::Value, D::Error> {
            self.at.watch(self.inner.$to(Checked { inner: visitor, at: self.at }))
        }
    )*};
}

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Checked<'_, D> {
    type Error = D::Error;

    forward! {
        deserialize_any() => deserialize_any;
        deserialize_ignored_any() => deserialize_any;
        deserialize_bool() => deserialize_bool;
        deserialize_i8() => deserialize_i64;
        deserialize_i16() => deserialize_i64;
        deserialize_i32() => deserialize_i64;
        deserialize_i64() => deserialize_i64;
        deserialize_i128() => deserialize_i64;
        deserialize_u8() => deserialize_u64;
        deserialize_u16() => deserialize_u64;
        deserialize_u32() => deserialize_u64;
        deserialize_u64() => deserialize_u64;
        deserialize_u128() => deserialize_u64;
        deserialize_f32() => deserialize_f64;
        deserialize_f64() => deserialize_f64;
        deserialize_char() => deserialize_str;
        deserialize_str() => deserialize_str;
        deserialize_string() => deserialize_str;
        deserialize_identifier() => deserialize_str;
        deserialize_option() => deserialize_option;
        deserialize_unit() => deserialize_unit;
        deserialize_unit_struct(&'static str) => deserialize_unit;
        deserialize_seq() => deserialize_seq;
        deserialize_tuple(usize) => deserialize_seq;
        deserialize_tuple_struct(&'static str, usize) => deserialize_seq;
        deserialize_map() => deserialize_map;
        deserialize_struct(&'static str, &'static [&'static str]) => deserialize_map;
    }

    fn deserialize_bytes<V: Visitor<'de>>(self, _: V) -> Result<V::Value, D::Error> {
        self.at.hand_over()
    }

    fn deserialize_byte_buf<V: Visitor<'de>>(self, _: V) -> Result<V::Value, D::Error> {
        self.at.hand_over()
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Result<V::Value, D::Error> {
        // This is how a `RawValue` asks for text that no visitor would see.
        self.at.require(!name.starts_with('$'))?;
        visitor.visit_newtype_struct(self)
    }

    #[inline]
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        self.deserialize_str(UnitVariant(visitor))
    }
}

struct UnitVariant<V>(V);

impl<'de, V: Visitor<'de>> Visitor<'de> for UnitVariant<V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.expecting(f)
    }

    #[inline]
    fn visit_str<E: Error>(self, name: &str) -> Result<V::Value, E> {
        self.0.visit_enum(StrDeserializer::new(name))
    }
}

macro_rules! scalars {
    ($($method:ident($($value:ident: $type:ty)?) => $admits:ident;)*) => {$(
        #[inline]
        fn $method<E: Error>(self $(, $value: $type)?) -> Result<V::Value, E> {
            self.at.require(self.at.$admits($($value.into())?))?;
            self.inner.$method($($value)?)
        }
    )*};
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Checked<'_, V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner.expecting(f)
    }

    scalars! {
        visit_unit() => admits_null;
        visit_none() => admits_null;
        visit_bool(value: bool) => admits_bool;
        visit_i64(value: i64) => admits_integer;
        visit_u64(value: u64) => admits_integer;
        visit_f64(value: f64) => admits_float;
        visit_str(value: &str) => admits_text;
        visit_borrowed_str(value: &'de str) => admits_text;
    }

    #[inline]
    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<V::Value, D::Error> {
        self.inner.visit_some(Checked { inner: deserializer, at: self.at })
    }

    #[inline]
    fn visit_seq<A: SeqAccess<'de>>(self, seq: A) -> Result<V::Value, A::Error> {
        self.at.inside(|| {
            let mut array = Array { inner: seq, at: self.at, len: 0 };
            let value = self.inner.visit_seq(&mut array)?;
            self.at.require(self.at.admits_items(array.len)).map(|()| value)
        })
    }

    #[inline]
    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<V::Value, A::Error> {
        self.at.inside(|| {
            let mut object = Object::open(map, self.at)?;
            let value = self.inner.visit_map(&mut object)?;
            object.close().map(|()| value)
        })
    }
}

struct Array<'s, A> {
    inner: A,
    at: At<'s>,
    len: usize,
}

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for Array<'_, A> {
    type Error = A::Error;

    #[inline]
    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>, A::Error> {
        let at = self.at.enter(self.at.node.for_item(self.len))?;
        let item = self.at.watch(self.inner.next_element_seed(Checked { inner: seed, at }))?;
        self.len += usize::from(item.is_some());
        Ok(item)
    }
}

struct Object<'s, A> {
    inner: A,
    at: At<'s>,
    seen: u64,
    /// One past the last key's index: keys mostly come in the order of the schema.
    next: usize,
}

impl<'de, 's, A: MapAccess<'de>> Object<'s, A> {
    #[inline]
    fn open(inner: A, at: At<'s>) -> Result<Self, A::Error> {
        at.require(at.node.types.has(Types::OBJECT)).map(|()| Self { inner, at, seen: 0, next: 0 })
    }

    #[inline(always)]
    fn next_index(&mut self) -> Result<Option<usize>, A::Error> {
        let key = Key { node: self.at.node, likely: self.next };
        let Some(index) = self.at.watch(self.inner.next_key_seed(key))? else { return Ok(None) };
        self.at.require(self.seen & (1 << index) == 0)?;
        self.seen |= 1 << index;
        self.next = index + 1;
        Ok(Some(index))
    }

    #[inline]
    fn close(self) -> Result<(), A::Error> {
        self.at.require(self.at.admits_keys(self.seen))
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Object<'_, A> {
    type Error = A::Error;

    #[inline]
    fn next_key_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>, A::Error> {
        let Some(index) = self.next_index()? else { return Ok(None) };
        self.at.watch(seed.deserialize(StrDeserializer::new(&self.at.node.properties[index].name))).map(Some)
    }

    #[inline]
    fn next_value_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<T::Value, A::Error> {
        let property = self.at.node.properties.get(self.next.wrapping_sub(1));
        let at = self.at.enter(property.map(|property| &property.node))?;
        self.at.watch(self.inner.next_value_seed(Checked { inner: seed, at }))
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
