//! The marks of one scope, found by their keys and their aliases.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::queue::Queue;
use super::usage::{ALIAS_BYTES, MARK_BYTES};
use crate::store::items::Mark;
use crate::store::scope::{Scope, Time};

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

    pub(super) fn set(&mut self, mark: Mark) {
        // Of two equal calls, the one that began later may finish first.
        if let Some(kept) = self.by_key.get(&mark.key)
            && kept.began > mark.began
        {
            return;
        }
        self.remove(&mark.key);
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

    pub(super) fn withdraw(&mut self, keys: &[String]) {
        let mut affected = BTreeSet::new();
        for key in keys {
            self.remove(key);
            affected.extend(self.by_alias.get(key).into_iter().flatten().cloned());
        }
        let withdrawn: HashSet<&String> = keys.iter().collect();
        for key in affected {
            self.drop_aliases(&key, |alias| withdrawn.contains(alias));
        }
    }

    pub(super) fn narrow(&mut self, key: &str, aliases: &[String]) {
        let kept: HashSet<&String> = aliases.iter().collect();
        self.drop_aliases(key, |alias| !kept.contains(alias));
    }

    fn drop_aliases(&mut self, key: &str, is_dropped: impl Fn(&String) -> bool) {
        let Some(mark) = self.by_key.get_mut(key) else {
            return;
        };
        let dropped: Vec<String> = mark.aliases.extract_if(.., |one| is_dropped(one)).collect();
        self.unindex(key, &dropped);
    }

    pub(super) fn trim(&mut self, scope: &Scope, time: Time) {
        while let Some(oldest) = self.by_key.oldest() {
            let is_over = self.by_key.len() > scope.max_marks || self.aliases > scope.max_aliases;
            if !is_over && time.keeps(oldest.at) {
                return;
            }
            self.remove(&oldest.key.clone());
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.by_key.len() * MARK_BYTES + self.aliases * ALIAS_BYTES
    }

    pub(super) fn oldest_first(&self) -> Vec<Mark> {
        self.by_key.iter().map(|(_, mark)| mark.clone()).collect()
    }

    fn remove(&mut self, key: &str) -> Option<Mark> {
        let mark = self.by_key.remove(key)?;
        self.unindex(key, &mark.aliases);
        Some(mark)
    }

    fn unindex(&mut self, key: &str, aliases: &[String]) {
        self.aliases -= aliases.len();
        for alias in aliases {
            if let Some(keys) = self.by_alias.get_mut(alias) {
                keys.remove(key);
                if keys.is_empty() {
                    self.by_alias.remove(alias);
                }
            }
        }
    }
}
