//! Stands between serde_json and a type's own `Deserialize`, and sees each value before the type does.

use std::fmt;

use serde::de::value::StrDeserializer;
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::At;
use super::containers::{Array, Object};

/// A deserializer, a visitor or a seed for the value that `at` describes.
pub(super) struct Checked<'s, T> {
    pub inner: T,
    pub at: At<'s>,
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
            array.close().map(|()| value)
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
