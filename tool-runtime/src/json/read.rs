//! Reads text into [`Json`]. serde_json does the parsing.
//!
//! Only a raw value keeps a number's digits, but taking a container raw would parse it again on
//! each level. So the outline says which members are containers, and how much room each needs.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt;

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::outline::{self, Container, Position};
use super::value::Json;

/// serde_json reads no deeper.
pub(crate) const MAX_DEPTH: usize = 127;

#[derive(Debug)]
pub(crate) enum ReadError {
    TooDeep,
    Syntax(serde_json::Error),
}

pub(crate) fn read(text: &str, max_depth: usize) -> Result<Json<'_>, ReadError> {
    let containers = outline::containers(text, max_depth).ok_or(ReadError::TooDeep)?;
    let root = ValueSeed {
        containers: &containers,
        opened: &Cell::new(0),
        position: Position::default(),
    };
    let mut deserializer = serde_json::Deserializer::from_str(text);
    let error = match root.deserialize(&mut deserializer) {
        Ok(value) => match deserializer.end() {
            Ok(()) => return Ok(value),
            Err(error) => error,
        },
        Err(error) => error,
    };
    // Invalid text may have misled the outline, and then the error is not the one to report.
    let plain_error = serde_json::from_str::<IgnoredAny>(text).err();
    Err(ReadError::Syntax(plain_error.unwrap_or(error)))
}

/// Reads the value at one position.
#[derive(Clone, Copy)]
struct ValueSeed<'o> {
    containers: &'o [Container],
    /// How many containers have opened so far.
    opened: &'o Cell<usize>,
    position: Position,
}

impl ValueSeed<'_> {
    fn is_container(self) -> bool {
        let next = self.containers.get(self.opened.get());
        next.is_some_and(|next| next.position == self.position)
    }

    /// Gives the index of the container that this is.
    fn open(self) -> usize {
        self.opened.replace(self.opened.get() + 1)
    }

    fn members_of(self, index: usize) -> usize {
        self.containers
            .get(index)
            .map_or(0, |container| container.members)
    }

    fn at(self, parent: usize, member: usize) -> Self {
        Self {
            position: Position { parent, member },
            ..self
        }
    }
}

impl<'de> DeserializeSeed<'de> for ValueSeed<'_> {
    type Value = Json<'de>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Json<'de>, D::Error> {
        if self.is_container() {
            return deserializer.deserialize_any(self);
        }
        let text = <&RawValue>::deserialize(deserializer)?.get();
        Ok(match text.as_bytes().first() {
            Some(b'"') if !text.contains('\\') => Json::String(text[1..text.len() - 1].into()),
            Some(b'"') => Json::String(
                serde_json::from_str::<String>(text)
                    .map_err(Error::custom)?
                    .into(),
            ),
            Some(b't') => Json::Bool(true),
            Some(b'f') => Json::Bool(false),
            Some(b'n') => Json::Null,
            Some(b'-' | b'0'..=b'9') => Json::Number(text.into()),
            _ => return Err(Error::custom("expected a scalar")),
        })
    }
}

#[derive(Deserialize)]
struct KeySeed<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de> Visitor<'de> for ValueSeed<'_> {
    type Value = Json<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object or an array")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Json<'de>, A::Error> {
        let index = self.open();
        let mut items = Vec::with_capacity(self.members_of(index));
        while let Some(item) = seq.next_element_seed(self.at(index, items.len()))? {
            items.push(item);
        }
        Ok(Json::Array(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Json<'de>, A::Error> {
        let index = self.open();
        let mut entries = Vec::with_capacity(self.members_of(index));
        while let Some(KeySeed(key)) = map.next_key()? {
            let value = map.next_value_seed(self.at(index, entries.len()))?;
            entries.push((key, value));
        }
        Ok(Json::Object(entries))
    }
}
