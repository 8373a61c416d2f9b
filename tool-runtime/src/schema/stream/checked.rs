//! Stands between serde_json and a type's own `Deserialize`, to see each value first.

use std::fmt;

use serde::de::value::StrDeserializer;
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::cursor::NextNode;
use super::keys::Keys;

/// A deserializer, a visitor or a seed for the value that `at` describes.
pub(super) struct Checked<'s, T> {
    pub inner: T,
    pub at: NextNode<'s>,
}

impl<'de, T: DeserializeSeed<'de>> DeserializeSeed<'de> for Checked<'_, T> {
    type Value = T::Value;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<T::Value, D::Error> {
        self.inner.deserialize(Checked {
            inner: deserializer,
            at: self.at,
        })
    }
}

/// Each request goes to the widest method of its kind, so that the value is seen before the type
/// narrows it.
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
        self.at.give_up()
    }

    fn deserialize_byte_buf<V: Visitor<'de>>(self, _: V) -> Result<V::Value, D::Error> {
        self.at.give_up()
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, D::Error> {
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

/// An enum with data is a union, which does not stream, so any other is read from a string.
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
        self.inner.visit_some(Checked {
            inner: deserializer,
            at: self.at,
        })
    }

    #[inline]
    fn visit_seq<A: SeqAccess<'de>>(self, seq: A) -> Result<V::Value, A::Error> {
        self.at.inside(|| {
            let mut array = Array::open(seq, self.at);
            let value = self.inner.visit_seq(&mut array)?;
            array.close()?;
            Ok(value)
        })
    }

    #[inline]
    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<V::Value, A::Error> {
        self.at.inside(|| {
            let mut object = Object(Keys::open(map, self.at)?);
            let value = self.inner.visit_map(&mut object)?;
            object.0.close()?;
            Ok(value)
        })
    }
}

/// Checks each item as it goes by, and counts them.
struct Array<'s, A> {
    inner: A,
    at: NextNode<'s>,
    len: usize,
}

impl<'de, 's, A: SeqAccess<'de>> Array<'s, A> {
    #[inline]
    fn open(inner: A, at: NextNode<'s>) -> Self {
        Self { inner, at, len: 0 }
    }

    #[inline]
    fn close(self) -> Result<(), A::Error> {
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

/// Checks each value of an object as it goes by.
struct Object<'s, A>(Keys<'s, A>);

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Object<'_, A> {
    type Error = A::Error;

    #[inline]
    fn next_key_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, A::Error> {
        let Self(keys) = self;
        let Some(index) = keys.next_index()? else {
            return Ok(None);
        };
        let name = StrDeserializer::new(&keys.at.node.properties[index].name);
        keys.at.watch(seed.deserialize(name)).map(Some)
    }

    #[inline]
    fn next_value_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<T::Value, A::Error> {
        let Self(keys) = self;
        let at = keys.at.enter(keys.last().map(|property| &property.node))?;
        keys.at
            .watch(keys.map.next_value_seed(Checked { inner: seed, at }))
    }
}
