//! Reads text into [`Json`]. serde_json does the parsing, one level at a time, as raw values.

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::{self, Deserializer as _, MapAccess, SeqAccess};
use serde_json::value::RawValue;

use super::Json;
use super::outline::{self, Sizes};

#[derive(Debug)]
pub(crate) enum ReadError {
    TooDeep,
    Syntax(serde_json::Error),
}

pub(crate) fn read(text: &str, max_depth: usize) -> Result<Json<'_>, ReadError> {
    // Before anything is built, since the cost of reading grows with the depth.
    let sizes = &mut outline::sizes(text, max_depth).ok_or(ReadError::TooDeep)?;
    let value = match text.trim_start().as_bytes().first() {
        Some(b'{' | b'[') => container(text, sizes),
        _ => serde_json::from_str(text).and_then(|raw| value(raw, sizes)),
    };
    value.map_err(ReadError::Syntax)
}

fn value<'a>(raw: &'a RawValue, sizes: &mut Sizes) -> serde_json::Result<Json<'a>> {
    let text = raw.get();
    Ok(match text.as_bytes().first() {
        Some(b'{' | b'[') => container(text, sizes)?,
        Some(b'"') if !text.contains('\\') => Json::String(text[1..text.len() - 1].into()),
        Some(b'"') => Json::String(serde_json::from_str::<String>(text)?.into()),
        Some(b't') => Json::Bool(true),
        Some(b'f') => Json::Bool(false),
        Some(b'n') => Json::Null,
        _ => Json::Number(text.into()),
    })
}

fn container<'a>(text: &'a str, sizes: &mut Sizes) -> serde_json::Result<Json<'a>> {
    let mut deserializer = serde_json::Deserializer::from_str(text);
    let json = deserializer.deserialize_any(Container { members: sizes.take_next(), sizes })?;
    deserializer.end().map(|()| json)
}

#[derive(Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

struct Container<'s> {
    members: usize,
    sizes: &'s mut Sizes,
}

impl<'de> de::Visitor<'de> for Container<'_> {
    type Value = Json<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object or an array")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Json<'de>, A::Error> {
        let mut items = Vec::with_capacity(self.members);
        while let Some(raw) = seq.next_element()? {
            items.push(value(raw, self.sizes).map_err(de::Error::custom)?);
        }
        Ok(Json::Array(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Json<'de>, A::Error> {
        let mut entries = Vec::with_capacity(self.members);
        while let Some((Key(key), raw)) = map.next_entry()? {
            entries.push((key, value(raw, self.sizes).map_err(de::Error::custom)?));
        }
        Ok(Json::Object(entries))
    }
}
