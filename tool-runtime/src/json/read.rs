//! Reads text into [`Json`]. serde_json does the parsing, one level at a time, as raw values.

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::{self, Deserializer as _, MapAccess, SeqAccess};
use serde_json::value::RawValue;

use super::Json;

#[derive(Debug)]
pub(crate) enum ReadError {
    TooDeep,
    Syntax(serde_json::Error),
}

pub(crate) fn read(text: &str, max_depth: usize) -> Result<Json<'_>, ReadError> {
    if is_deeper_than(text, max_depth) {
        return Err(ReadError::TooDeep);
    }
    let value = match text.trim_start().as_bytes().first() {
        Some(b'{' | b'[') => container(text),
        _ => serde_json::from_str(text).and_then(value),
    };
    value.map_err(ReadError::Syntax)
}

/// Runs before anything is built, since the cost of reading grows with the depth.
fn is_deeper_than(text: &str, limit: usize) -> bool {
    let (mut depth, mut in_string) = (0_usize, false);
    let mut bytes = text.bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => in_string = !in_string,
            b'\\' if in_string => _ = bytes.next(),
            b'[' | b'{' if !in_string && depth == limit => return true,
            b'[' | b'{' if !in_string => depth += 1,
            b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    false
}

fn value(raw: &RawValue) -> serde_json::Result<Json<'_>> {
    let text = raw.get();
    Ok(match text.as_bytes().first() {
        Some(b'{' | b'[') => container(text)?,
        Some(b'"') if !text.contains('\\') => Json::String(text[1..text.len() - 1].into()),
        Some(b'"') => Json::String(serde_json::from_str::<String>(text)?.into()),
        Some(b't') => Json::Bool(true),
        Some(b'f') => Json::Bool(false),
        Some(b'n') => Json::Null,
        _ => Json::Number(text.into()),
    })
}

fn container(text: &str) -> serde_json::Result<Json<'_>> {
    let mut deserializer = serde_json::Deserializer::from_str(text);
    let json = deserializer.deserialize_any(Container)?;
    deserializer.end().map(|()| json)
}

#[derive(Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

struct Container;

impl<'de> de::Visitor<'de> for Container {
    type Value = Json<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object or an array")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Json<'de>, A::Error> {
        let mut items = Vec::new();
        while let Some(raw) = seq.next_element()? {
            items.push(value(raw).map_err(de::Error::custom)?);
        }
        Ok(Json::Array(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Json<'de>, A::Error> {
        let mut entries = Vec::new();
        while let Some((Key(key), raw)) = map.next_entry()? {
            entries.push((key, value(raw).map_err(de::Error::custom)?));
        }
        Ok(Json::Object(entries))
    }
}
