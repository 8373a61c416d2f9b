//! The full check: walks a value and the tree together and gathers every problem.

use std::collections::{HashMap, HashSet};

use super::constraint::{Constraint, Subject, show};
use super::node::Node;
use super::path::Path;
use super::union::{self, Narrowed};
use super::{Schema, explain};
use crate::error::Problem;
use crate::json::{Entry, Json};
use crate::text::list;

const MAX_PROBLEMS: usize = 20;
/// Bounds the stack, since a schema may apply many nodes to each level of a value.
const MAX_FRAMES: usize = 400;
/// Up to this many keys, a scan is quicker than a table.
const FEW_KEYS: usize = 16;

/// The first problems found, and a count of the others.
#[derive(Debug, Default)]
pub(crate) struct Problems {
    pub listed: Vec<Problem>,
    pub unlisted: usize,
}

impl Problems {
    pub(crate) fn add(&mut self, problem: impl FnOnce() -> Problem) {
        if self.listed.len() < MAX_PROBLEMS {
            self.listed.push(problem())
        } else {
            self.unlisted += 1
        }
    }
}

pub(crate) struct Walk<'s> {
    pub(super) schema: &'s Schema,
    problems: Problems,
    /// Only the verdict is wanted, so the walk stops at the first problem.
    quiet: bool,
    /// Steps left. Unions within recursive types can otherwise take exponential time.
    fuel: usize,
    frames: usize,
}

impl<'s> Walk<'s> {
    /// A walk over a value whose text is `bytes` long.
    pub(crate) fn new(schema: &'s Schema, bytes: usize) -> Self {
        Self::with_steps(schema, 200_000 + bytes.saturating_mul(16))
    }

    pub(crate) fn with_steps(schema: &'s Schema, fuel: usize) -> Self {
        Self {
            schema,
            problems: Problems::default(),
            quiet: false,
            fuel,
            frames: 0,
        }
    }

    #[cfg(feature = "tooling")]
    pub(crate) fn steps_left(&self) -> usize {
        self.fuel
    }

    /// `None` if the walk ran out of steps, in which case no verdict of it may be trusted.
    pub(crate) fn finish(self) -> Option<Problems> {
        (self.fuel > 0).then_some(self.problems)
    }

    pub(crate) fn check_root(&mut self, value: &Json<'_>) -> bool {
        self.check(self.schema.root(), value, &Path::ROOT)
    }

    pub(crate) fn accepts(&mut self, node: &Node, value: &Json<'_>) -> bool {
        let was_quiet = std::mem::replace(&mut self.quiet, true);
        let accepted = self.check(node, value, &Path::ROOT);
        self.quiet = was_quiet;
        accepted
    }

    /// Always false, so that it can stand for the verdict.
    fn report(
        &mut self,
        kind: &'static str,
        path: &Path<'_>,
        message: impl FnOnce() -> String,
    ) -> bool {
        if !self.quiet {
            self.problems
                .add(|| Problem::new(kind, path.render(), message()));
        }
        false
    }

    /// Whether any steps are left afterwards.
    pub(super) fn spend(&mut self, steps: usize) -> bool {
        self.fuel = if self.frames == MAX_FRAMES {
            0
        } else {
            self.fuel.saturating_sub(steps)
        };
        self.fuel > 0
    }

    /// Runs `step` one frame deeper, unless the steps have run out.
    pub(super) fn descend(&mut self, cost: usize, step: impl FnOnce(&mut Self) -> bool) -> bool {
        if !self.spend(cost) {
            return false;
        }
        self.frames += 1;
        let verdict = step(self);
        self.frames -= 1;
        verdict
    }

    /// Whether `test` holds for all of `items`. Only a quiet walk stops early.
    fn all<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut test: impl FnMut(&mut Self, T) -> bool,
    ) -> bool {
        let mut verdict = true;
        for item in items {
            verdict &= test(self, item);
            if !verdict && (self.quiet || self.fuel == 0) {
                break;
            }
        }
        verdict
    }

    /// Reports keys that no schema can judge: repeated ones, and those that serde_json reads as commands.
    pub(crate) fn check_keys(&mut self, value: &Json<'_>, path: &Path<'_>) {
        match value {
            Json::Array(items) => items
                .iter()
                .enumerate()
                .for_each(|(index, item)| self.check_keys(item, &path.index(index))),
            Json::Object(entries) => {
                let mut seen =
                    (entries.len() > FEW_KEYS).then(|| HashSet::with_capacity(entries.len()));
                for (index, (key, value)) in entries.iter().enumerate() {
                    // An unknown parameter may be a misspelt sensitive one.
                    let is_secret = || {
                        self.schema
                            .root()
                            .property(key)
                            .is_none_or(|found| found.node.sensitive)
                    };
                    let path = if path.depth() == 0 {
                        path.property(key, is_secret())
                    } else {
                        path.key(key)
                    };
                    let repeated = match &mut seen {
                        Some(seen) => !seen.insert(key),
                        None => entries[..index].iter().any(|(other, _)| other == key),
                    };
                    if repeated {
                        self.report("repeated_key", &path, || {
                            "is repeated; send each key once".to_owned()
                        });
                    } else if key.starts_with("$serde_json::private") {
                        self.report("unknown_key", &path, || {
                            "is a reserved key; use another".to_owned()
                        });
                    }
                    self.check_keys(value, &path);
                }
            }
            _ => {}
        }
    }

    fn check(&mut self, node: &Node, value: &Json<'_>, path: &Path<'_>) -> bool {
        self.descend(cost(node, value), |walk| {
            if let Some(index) = node.reference {
                return walk.check(walk.schema.definition(index), value, path);
            }
            let (schema, subject) = (walk.schema, Subject::of(value));
            if !node.types.has(subject.types()) {
                return walk.report("type", path, || {
                    explain::wrong_type(schema, node, value, path)
                });
            }
            let mut verdict = walk.all(&node.constraints, |walk, constraint| {
                constraint.holds(subject)
                    || walk.report(constraint.name(), path, || {
                        explain::broken(constraint, value, path)
                    })
            });
            if verdict || !walk.quiet {
                verdict &= match value {
                    Json::Array(items) => walk.array(node, items, path),
                    Json::Object(entries) => walk.object(node, entries, path),
                    _ => true,
                };
            }
            if verdict || !walk.quiet {
                verdict &= walk.combinations(node, value, path);
            }
            verdict
        })
    }

    fn array(&mut self, node: &Node, items: &[Json<'_>], path: &Path<'_>) -> bool {
        let mut first_seen: HashMap<String, usize> = HashMap::new();
        self.all(items.iter().enumerate(), |walk, (index, item)| {
            let path = path.index(index);
            let fits = node
                .for_item(index)
                .is_none_or(|node| walk.check(node, item, &path));
            let is_new = !node.unique_items
                || walk.descend(item.size(), |walk| {
                    match *first_seen.entry(item.canonical()).or_insert(index) {
                        first if first == index => true,
                        first => walk.report("uniqueItems", &path, || {
                            format!("repeats item {first}; send each item once")
                        }),
                    }
                });
            fits && is_new
        })
    }

    fn object(&mut self, node: &Node, entries: &[Entry<'_>], path: &Path<'_>) -> bool {
        let schema = self.schema;
        let values_fit = self.all(entries, |walk, (key, value)| {
            if let Some(property) = node
                .property(key)
                .filter(|_| node.pattern_properties.is_empty() && node.property_names.is_none())
            {
                return walk.check(
                    &property.node,
                    value,
                    &path.property(key, property.node.sensitive),
                );
            }
            let path = node.property(key).map_or_else(
                || path.key(key),
                |found| path.property(key, found.node.sensitive),
            );
            if let Some(names) = node
                .property_names
                .as_deref()
                .filter(|names| !walk.accepts(names, &Json::String(key.as_ref().into())))
            {
                return walk.report("unknown_key", &path, || {
                    format!(
                        "is not an allowed key; a key must be {}",
                        explain::expected(schema, names)
                    )
                });
            }
            walk.all(node.for_key(key), |walk, child| {
                if node.is_closed()
                    && node
                        .additional
                        .as_deref()
                        .is_some_and(|closed| std::ptr::eq(closed, child))
                {
                    return walk.report("unknown_key", &path, || {
                        explain::unknown_key(node, key, entries)
                    });
                }
                walk.check(child, value, &path)
            })
        });
        if node.required.is_empty() || (self.quiet && !values_fit) {
            return values_fit;
        }
        let many: Option<HashSet<&str>> = (entries.len() > FEW_KEYS)
            .then(|| entries.iter().map(|(key, _)| key.as_ref()).collect());
        let is_sent = |name: &str| {
            many.as_ref().map_or_else(
                || entries.iter().any(|(key, _)| key == name),
                |keys| keys.contains(name),
            )
        };
        let none_missing = self.all(&node.required, |walk, name| {
            is_sent(name)
                || walk.report("missing", &path.property(name, false), || {
                    explain::missing(schema, node.property(name).map(|found| &found.node))
                })
        });
        values_fit && none_missing
    }

    fn combinations(&mut self, node: &Node, value: &Json<'_>, path: &Path<'_>) -> bool {
        let schema = self.schema;
        let mut verdict = self.all(&node.all_of, |walk, part| walk.check(part, value, path));
        verdict &= node.any_of.is_empty() || self.union(&node.any_of, false, value, path);
        verdict &= node.one_of.is_empty() || self.union(&node.one_of, true, value, path);
        if let Some(not) = node.not.as_deref().filter(|not| self.accepts(not, value)) {
            verdict = self.report("not", path, || {
                format!(
                    "must not be {}{}",
                    explain::expected(schema, not),
                    explain::got(value, path)
                )
            });
        }
        verdict
    }

    fn union(
        &mut self,
        all: &[Node],
        exactly_one: bool,
        value: &Json<'_>,
        path: &Path<'_>,
    ) -> bool {
        let schema = self.schema;
        let branches = match union::narrow(schema, all, value) {
            Narrowed::Branches(branches) => branches,
            Narrowed::BadTag(name, tags) => {
                let path = path.property(name, false);
                return self.report("enum", &path, || match value.get(name) {
                    Some(sent) => explain::broken(&Constraint::Choices(tags.into()), sent, &path),
                    None => format!("is missing; send one of {}", list(tags.iter().map(show))),
                });
            }
        };
        if let [only] = branches[..]
            && (self.quiet || union::likeliest(&branches, value).is_some())
        {
            return self.check(only, value, path);
        }
        let enough = if exactly_one { 2 } else { 1 };
        match branches
            .iter()
            .filter(|branch| self.accepts(branch, value))
            .take(enough)
            .count()
        {
            1 => true,
            0 => match union::likeliest(&branches, value).filter(|_| !self.quiet) {
                Some(index) => self.check(branches[index], value, path),
                None => self.report("union", path, || {
                    explain::no_branch(schema, all, value, path)
                }),
            },
            _ => self.report("union", path, || {
                format!(
                    "fits more than one form, but it {}",
                    explain::no_branch(schema, all, value, path)
                )
            }),
        }
    }
}

/// The steps that one look at `value` counts for, where `node` may have many things to hold against it.
pub(super) fn cost(node: &Node, value: &Json<'_>) -> usize {
    let own = match value {
        Json::String(text) | Json::Number(text) => text.len() / 16,
        Json::Array(items) => items.len() / 4,
        Json::Object(entries) => {
            let keys: usize = entries.iter().map(|(key, _)| 1 + key.len() / 4).sum();
            (keys * (1 + 2 * node.pattern_properties.len()) + node.required.len()) / 4
        }
        Json::Null | Json::Bool(_) => 0,
    };
    (1 + own).saturating_mul(1 + (node.any_of.len() + node.one_of.len()) / 4)
}
