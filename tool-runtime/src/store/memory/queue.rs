//! A map that knows the order in which its keys were set.

use std::collections::{BTreeMap, HashMap};

/// Times would not give the order, since a clock may stand still.
pub(super) struct Queue<T> {
    places: HashMap<String, u64>,
    entries: BTreeMap<u64, (String, T)>,
}

impl<T> Default for Queue<T> {
    fn default() -> Self {
        Self {
            places: HashMap::new(),
            entries: BTreeMap::new(),
        }
    }
}

impl<T> Queue<T> {
    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(super) fn get(&self, key: &str) -> Option<&T> {
        let (_, value) = self.entries.get(self.places.get(key)?)?;
        Some(value)
    }

    pub(super) fn get_mut(&mut self, key: &str) -> Option<&mut T> {
        let (_, value) = self.entries.get_mut(self.places.get(key)?)?;
        Some(value)
    }

    /// Makes `key` the newest.
    pub(super) fn push(&mut self, key: &str, value: T) {
        self.remove(key);
        let last = self.entries.last_key_value();
        let place = last.map_or(0, |(place, _)| place + 1);
        self.places.insert(key.to_owned(), place);
        self.entries.insert(place, (key.to_owned(), value));
    }

    pub(super) fn remove(&mut self, key: &str) -> Option<T> {
        let place = self.places.remove(key)?;
        self.entries.remove(&place).map(|(_, value)| value)
    }

    pub(super) fn oldest(&self) -> Option<&T> {
        self.iter().next().map(|(_, value)| value)
    }

    pub(super) fn pop_oldest(&mut self) -> Option<(String, T)> {
        let (_, (key, value)) = self.entries.pop_first()?;
        self.places.remove(&key);
        Some((key, value))
    }

    /// Oldest first.
    pub(super) fn iter(&self) -> impl Iterator<Item = (&str, &T)> {
        self.entries
            .values()
            .map(|(key, value)| (key.as_str(), value))
    }
}
