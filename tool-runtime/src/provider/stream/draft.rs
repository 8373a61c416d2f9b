//! Objects and lists of blocks that grow as their pieces arrive.

use std::collections::{BTreeMap, HashMap};

use super::assembler::malformed;
use crate::json::{self, Json};
use crate::provider::reply::ReplyError;
use crate::provider::wire::response::At;

/// Leaves room for the levels of the response around them.
const MAX_ARGUMENT_DEPTH: usize = 100;

/// A JSON object under construction. No change to it takes longer for its size.
#[derive(Default)]
pub(super) struct PartialObject(BTreeMap<String, Json<'static>>);

impl PartialObject {
    pub(super) fn of(object: At<'_>) -> Self {
        let mut draft = Self::default();
        draft.overwrite_with(object);
        draft
    }

    pub(super) fn get(&self, key: &str) -> At<'_> {
        At(self.0.get(key).unwrap_or(&Json::Null))
    }

    pub(super) fn set(&mut self, key: &str, value: Json<'static>) {
        self.0.insert(key.to_owned(), value);
    }

    pub(super) fn with(mut self, key: &str, value: Json<'static>) -> Self {
        self.set(key, value);
        self
    }

    pub(super) fn remove(&mut self, key: &str) {
        self.0.remove(key);
    }

    /// Sets a field, except that a `null` replaces nothing.
    pub(super) fn overwrite(&mut self, key: &str, value: At<'_>) {
        if value.exists() || !self.0.contains_key(key) {
            self.set(key, copy(value));
        }
    }

    pub(super) fn overwrite_with(&mut self, object: At<'_>) {
        for (key, value) in fields(object) {
            self.overwrite(key, value);
        }
    }

    pub(super) fn append(&mut self, key: &str, more: &str) {
        match self.0.get_mut(key) {
            Some(Json::String(text)) => text.to_mut().push_str(more),
            _ => self.set(key, string(more)),
        }
    }

    pub(super) fn extend<'j>(&mut self, key: &str, more: impl IntoIterator<Item = At<'j>>) {
        let more = more.into_iter().map(copy);
        match self.0.get_mut(key) {
            Some(Json::Array(items)) => items.extend(more),
            _ => self.set(key, Json::Array(more.collect())),
        }
    }

    pub(super) fn into_json(self) -> Json<'static> {
        Json::Object(
            self.0
                .into_iter()
                .map(|(key, value)| (key.into(), value))
                .collect(),
        )
    }
}

pub(super) fn fields(object: At<'_>) -> impl Iterator<Item = (&str, At<'_>)> {
    let entries = match object.0 {
        Json::Object(entries) => entries.as_slice(),
        _ => &[],
    };
    entries.iter().map(|(key, value)| (key.as_ref(), At(value)))
}

pub(super) fn copy(value: At<'_>) -> Json<'static> {
    value.0.clone().into_owned()
}

pub(super) fn string(text: &str) -> Json<'static> {
    Json::String(text.to_owned().into())
}

/// An object with one field.
pub(super) fn object(key: &'static str, value: Json<'static>) -> Json<'static> {
    Json::Object(vec![(key.into(), value)])
}

/// Arguments that came as pieces of text, or `None` if none came. Malformed ones stay text, so that
/// the call gets an error which names the mistake.
pub(super) fn arguments(text: &str) -> Option<Json<'static>> {
    if text.trim().is_empty() {
        return None;
    }
    Some(json::read(text, MAX_ARGUMENT_DEPTH).map_or_else(|_| string(text), Json::into_owned))
}

/// The blocks of a message in the order in which they start, for events that name them by index.
pub(super) struct Blocks<B> {
    pub all: Vec<B>,
    /// Where each block that has not stopped is in `all`.
    open: HashMap<u64, usize>,
}

impl<B> Default for Blocks<B> {
    fn default() -> Self {
        Self {
            all: Vec::new(),
            open: HashMap::new(),
        }
    }
}

impl<B> Blocks<B> {
    pub(super) fn is_open(&self, index: u64) -> bool {
        self.open.contains_key(&index)
    }

    pub(super) fn start(&mut self, index: u64, block: B) -> Result<(), ReplyError> {
        if self.open.insert(index, self.all.len()).is_some() {
            return Err(malformed("two blocks have one index"));
        }
        self.all.push(block);
        Ok(())
    }

    pub(super) fn get(&mut self, index: u64) -> Result<&mut B, ReplyError> {
        match self.open.get(&index) {
            Some(&place) => Ok(&mut self.all[place]),
            None => Err(malformed("a piece belongs to no block that is open")),
        }
    }

    pub(super) fn unstopped(&self) -> impl Iterator<Item = &B> {
        self.open.values().map(|&place| &self.all[place])
    }

    pub(super) fn stop(&mut self, index: u64) {
        self.open.remove(&index);
    }
}
