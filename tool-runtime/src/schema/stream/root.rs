//! The arguments themselves: an object whose values each go to a parameter.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, Visitor};

use super::checked::Checked;
use super::cursor::{NextNode, Pass};
use super::keys::Keys;
use crate::schema::tree::Schema;

/// Takes the values of the root object's properties.
pub(crate) trait Fields {
    fn take<'de, D: Deserializer<'de>>(&mut self, index: usize, value: D) -> Result<(), D::Error>;
}

/// A call's text, and what it must satisfy.
#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    pub text: &'a str,
    pub schema: &'a Schema,
    pub max_depth: usize,
}

/// Whether the text is valid, and all its values went to `fields`.
pub(crate) fn decode(input: Input<'_>, fields: &mut impl Fields) -> bool {
    let pass = Pass::new(input.schema, input.max_depth);
    let at = pass.root();
    let mut deserializer = serde_json::Deserializer::from_str(input.text);
    at.node.streams
        && deserializer.deserialize_map(Root { at, fields }).is_ok()
        && deserializer.end().is_ok()
        && !pass.gave_up()
}

struct Root<'s, F> {
    at: NextNode<'s>,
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
            let mut keys = Keys::open(map, self.at)?;
            while let Some(index) = keys.next_index()? {
                let property = &self.at.node.properties[index];
                let at = self.at.enter(Some(&property.node))?;
                keys.map.next_value_seed(ParameterSeed {
                    at,
                    index,
                    required: property.required,
                    fields: self.fields,
                })?;
            }
            keys.close()
        })
    }
}

/// One value of the root object. Strict modes send `null` for each one that they leave out.
struct ParameterSeed<'s, F> {
    at: NextNode<'s>,
    index: usize,
    required: bool,
    fields: &'s mut F,
}

impl<'de, F: Fields> DeserializeSeed<'de> for ParameterSeed<'_, F> {
    type Value = ();

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        if self.required {
            self.visit_some(deserializer)
        } else {
            deserializer.deserialize_option(self)
        }
    }
}

impl<'de, F: Fields> Visitor<'de> for ParameterSeed<'_, F> {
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
        self.fields.take(
            self.index,
            Checked {
                inner: deserializer,
                at: self.at,
            },
        )
    }
}
