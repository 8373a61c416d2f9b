//! Looks into a response, any part of which may be missing.

use serde_json::Value;

use crate::dispatch::Call;
use crate::json::Json;
use crate::provider::reply::{ReplyError, ReplyErrorKind};

/// A place in a response. One that does not exist holds `null`.
#[derive(Clone, Copy)]
pub(crate) struct At<'j>(pub(in crate::provider) &'j Json<'j>);

impl<'j> At<'j> {
    pub(in crate::provider) fn get(self, key: &str) -> Self {
        Self(self.0.get(key).unwrap_or(&Json::Null))
    }

    pub(in crate::provider) fn items(self) -> impl Iterator<Item = Self> {
        let items = match self.0 {
            Json::Array(items) => items.as_slice(),
            _ => &[],
        };
        items.iter().map(Self)
    }

    pub(in crate::provider) fn first(self) -> Self {
        self.items().next().unwrap_or(Self(&Json::Null))
    }

    pub(in crate::provider) fn items_of_type(self, kind: &str) -> impl Iterator<Item = Self> {
        self.items()
            .filter(move |item| item.get("type").text() == kind)
    }

    /// The value under `key` of each item that has one.
    pub(in crate::provider) fn each(self, key: &str) -> impl Iterator<Item = Self> {
        self.items()
            .map(move |item| item.get(key))
            .filter(|found| found.exists())
    }

    pub(in crate::provider) fn exists(self) -> bool {
        *self.0 != Json::Null
    }

    pub(in crate::provider) fn is_true(self) -> bool {
        *self.0 == Json::Bool(true)
    }

    pub(in crate::provider) fn text(self) -> &'j str {
        self.0.as_str().unwrap_or_default()
    }

    /// Its value, if it is a whole number that is not negative.
    pub(in crate::provider) fn whole(self) -> Option<u64> {
        match self.0 {
            Json::Number(digits) => digits.parse().ok(),
            _ => None,
        }
    }

    /// The count under `key`, or zero.
    pub(super) fn count(self, key: &str) -> u64 {
        self.get(key).whole().unwrap_or(0)
    }

    /// Its text, unless that is empty.
    pub(in crate::provider) fn word(self) -> Option<&'j str> {
        self.0.as_str().filter(|text| !text.is_empty())
    }
}

/// The arguments keep their digits and their repeated keys, for the checker to judge.
pub(super) fn call(id: At<'_>, name: At<'_>, arguments: At<'_>) -> Result<Call, ReplyError> {
    let Some(name) = name.0.as_str() else {
        return Err(ReplyError::new(
            ReplyErrorKind::Malformed,
            "a call has no name",
        ));
    };
    let text = match arguments.0 {
        Json::String(text) => text.to_string(),
        other => other.to_string(),
    };
    Ok(Call::new(id.text(), name, text))
}

/// The `text` of all the blocks together.
pub(super) fn text_of<'j>(blocks: impl Iterator<Item = At<'j>>) -> String {
    blocks.map(|block| block.get("text").text()).collect()
}

/// A copy of each item that exists.
pub(super) fn copies<'j>(
    items: impl IntoIterator<Item = At<'j>>,
) -> Result<Vec<Value>, ReplyError> {
    let mut copies = Vec::new();
    for item in items.into_iter().filter(|item| item.exists()) {
        match serde_json::from_str(&item.0.to_string()) {
            Ok(copy) => copies.push(copy),
            Err(error) => return Err(ReplyError::invalid_json(error.to_string(), error)),
        }
    }
    Ok(copies)
}
