//! The arguments themselves: an object whose values each go to a parameter.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, Visitor};

use super::checked::Checked;
use super::containers::Object;
use super::{At, Fields};

pub(super) struct Root<'s, F> {
    pub at: At<'s>,
    pub fields: &'s mut F,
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
        if self.required {
            self.visit_some(deserializer)
        } else {
            deserializer.deserialize_option(self)
        }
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
        self.fields.take(
            self.index,
            Checked {
                inner: deserializer,
                at: self.at,
            },
        )
    }
}
