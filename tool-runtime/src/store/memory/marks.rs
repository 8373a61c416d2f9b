//! The marks of one scope, found by their keys and their aliases.

use std::collections::{BTreeSet, HashMap};

use super::queue::Queue;
use crate::store::items::Mark;
use crate::store::scope::Scope;

#[derive(Default)]
pub(super) struct Marks {
    by_key: Queue<Mark>,
    /// The keys of the marks that have each alias.
    by_alias: HashMap<String, BTreeSet<String>>,
    aliases: usize,
}

impl Marks {
    pub(super) fn find<'a>(&'a self, key: &'a str) -> impl Iterator<Item = &'a Mark> {
        let aliased = self.by_alias.get(key).into_iter().flatten();
        let keys = std::iter::once(key).chain(aliased.map(String::as_str));
        keys.filter_map(|key| self.by_key.get(key))
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.by_key.get(key).is_some()
    }

    pub(super) fn set(&mut self, mut mark: Mark) {
        // Of two equal calls, the one that began later may finish first.
        if let Some(earlier) = self.remove(&mark.key) {
            mark.began = mark.began.max(earlier.began);
        }
        for alias in &mark.aliases {
            self.by_alias
                .entry(alias.clone())
                .or_default()
                .insert(mark.key.clone());
        }
        self.aliases += mark.aliases.len();
        self.by_key.push(&mark.key.clone(), mark);
    }

    /// Removes every mark that has `key`, and gives them.
    pub(super) fn use_up(&mut self, key: &str) -> Vec<Mark> {
        let found: Vec<String> = self.find(key).map(|mark| mark.key.clone()).collect();
        found.iter().filter_map(|key| self.remove(key)).collect()
    }

    pub(super) fn trim(&mut self, scope: &Scope) {
        while (self.by_key.len() > scope.max_marks || self.aliases > scope.max_aliases)
            && let Some(oldest) = self.by_key.oldest_key().map(str::to_owned)
        {
            self.remove(&oldest);
        }
    }

    pub(super) fn oldest_first(&self) -> Vec<Mark> {
        self.by_key.iter().map(|(_, mark)| mark.clone()).collect()
    }

    fn remove(&mut self, key: &str) -> Option<Mark> {
        let mark = self.by_key.remove(key)?;
        self.aliases -= mark.aliases.len();
        for alias in &mark.aliases {
            if let Some(keys) = self.by_alias.get_mut(alias) {
                keys.remove(key);
                if keys.is_empty() {
                    self.by_alias.remove(alias);
                }
            }
        }
        Some(mark)
    }
}
