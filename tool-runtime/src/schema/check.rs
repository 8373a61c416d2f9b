//! The full check: walks a value and the tree together and gathers every problem.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::constraint::Constraint;
use super::node::Node;
use super::path::ValuePath;
use super::problems::Problems;
use super::subject::Subject;
use super::tree::Schema;
use super::union::{self, Narrowed};
use super::{decimal, explain};
use crate::error::Problem;
use crate::json::{Json, KeyAndValue};
use crate::messages::{Fault, Language};
use crate::util::budget::Budget;

/// Bounds the stack, since a schema may apply many nodes to each level of a value.
const MAX_FRAMES: usize = 400;
/// Comparing this many keys is quicker than hashing them, which gains 9% of a small refusal.
const FEW_KEYS: usize = 12;

impl Schema {
    /// The first twenty ways in which `value` breaks the schema, in English. Nothing is repaired.
    pub fn problems(&self, value: &Value) -> Vec<Problem> {
        let value = Json::from(value);
        let budget = Walk::budget_for(value.to_string().len());
        let mut walk = Walk::new(self, &budget);
        walk.check_root(&value);
        match walk.finish() {
            Some(problems) => problems.listed,
            None => vec![Problem::of_kind(
                "size",
                "",
                Fault::TooIntricate,
                Language::English,
            )],
        }
    }
}

/// One pass over a value and its schema.
pub(crate) struct Walk<'s> {
    pub(super) schema: &'s Schema,
    budget: &'s Budget,
    problems: Problems,
    /// Only the verdict is wanted, so the walk stops at the first problem.
    quiet: bool,
    frames: usize,
}

#[derive(Clone, Copy)]
enum Union {
    AnyOf,
    OneOf,
}

impl<'s> Walk<'s> {
    /// The steps for a value whose text is `bytes` long.
    pub(crate) fn budget_for(bytes: usize) -> Budget {
        Budget::new(200_000 + bytes.saturating_mul(16))
    }

    pub(crate) fn new(schema: &'s Schema, budget: &'s Budget) -> Self {
        Self {
            schema,
            budget,
            problems: Problems::new(Language::English),
            quiet: false,
            frames: 0,
        }
    }

    /// For a walk whose problems a model will read.
    pub(crate) fn in_language(mut self, language: Language) -> Self {
        self.problems.language = language;
        self
    }

    /// `None` if the walk ran out of steps, in which case no verdict of it may be trusted.
    pub(crate) fn finish(self) -> Option<Problems> {
        if self.budget.is_spent() {
            return None;
        }
        Some(self.problems)
    }

    pub(crate) fn check_root(&mut self, value: &Json<'_>) -> bool {
        self.check(self.schema.root(), value, &self.schema.root_path())
    }

    /// Whether `value` satisfies `node`. It reports no problem.
    pub(crate) fn accepts(&mut self, node: &Node, value: &Json<'_>) -> bool {
        let was_quiet = std::mem::replace(&mut self.quiet, true);
        let accepted = self.check(node, value, &ValuePath::ROOT);
        self.quiet = was_quiet;
        accepted
    }

    pub(super) fn report<'f>(
        &mut self,
        kind: &'static str,
        path: &ValuePath<'_>,
        fault: impl FnOnce() -> Fault<'f>,
    ) {
        if !self.quiet {
            self.problems
                .add(|language| Problem::of_kind(kind, path.render(), fault(), language));
        }
    }

    /// Whether any steps are left afterwards.
    pub(super) fn spend(&mut self, steps: usize) -> bool {
        if self.frames == MAX_FRAMES {
            self.budget.exhaust();
        }
        self.budget.spend(steps)
    }

    /// Runs `step` one frame deeper, unless the steps have run out.
    pub(super) fn descend<T>(
        &mut self,
        cost: usize,
        step: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        if !self.spend(cost) {
            return None;
        }
        self.frames += 1;
        let result = step(self);
        self.frames -= 1;
        Some(result)
    }

    /// Whether `test` holds for all of `items`. It goes on after a failure, to find more problems,
    /// unless the walk is quiet or out of steps.
    fn all<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut test: impl FnMut(&mut Self, T) -> bool,
    ) -> bool {
        let mut is_valid = true;
        for item in items {
            is_valid &= test(self, item);
            if !is_valid && (self.quiet || self.budget.is_spent()) {
                break;
            }
        }
        is_valid
    }

    /// Reports the keys that no schema can judge: repeated ones, and those that serde_json reads
    /// as commands.
    pub(crate) fn check_keys(&mut self, value: &Json<'_>, path: &ValuePath<'_>) {
        match value {
            Json::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.check_keys(item, &path.index(index));
                }
            }
            Json::Object(entries) => {
                let mut seen = HashSet::new();
                for (index, (key, value)) in entries.iter().enumerate() {
                    let is_repeated = match entries.len() {
                        ..=FEW_KEYS => has_key(&entries[..index], key),
                        _ => !seen.insert(key),
                    };
                    let path = match path.depth() {
                        0 => path.property(key, self.schema.may_be_secret(key)),
                        _ => path.key(key),
                    };
                    if is_repeated {
                        self.report("repeated_key", &path, || Fault::RepeatedKey);
                    } else if key.starts_with("$serde_json::private") {
                        self.report("unknown_key", &path, || Fault::ReservedKey);
                    }
                    self.check_keys(value, &path);
                }
            }
            _ => {}
        }
    }

    fn check(&mut self, node: &Node, value: &Json<'_>, path: &ValuePath<'_>) -> bool {
        let mut path = *path;
        path.secret |= node.sensitive;
        let path = &path;
        let verdict = self.descend(cost(node, value), |walk| match node.reference {
            Some(index) => walk.check(walk.schema.definition(index), value, path),
            None => walk.check_keywords(node, value, path),
        });
        verdict.unwrap_or(false)
    }

    fn check_keywords(&mut self, node: &Node, value: &Json<'_>, path: &ValuePath<'_>) -> bool {
        let schema = self.schema;
        let subject = Subject::of(value);
        if !node.types.has(subject.types()) {
            self.report("type", path, || {
                explain::wrong_type(schema, node, value, path)
            });
            return false;
        }
        if node.is_decimal && explain::wants_a_decimal_point(node, value) {
            let got = explain::got(value, path);
            self.report("type", path, || Fault::DecimalComma { got });
            return false;
        }
        let mut is_valid = self.all(&node.constraints, |walk, constraint| {
            let holds = constraint.holds(subject);
            if !holds {
                walk.report(constraint.name(), path, || {
                    explain::unmet(constraint, value, path)
                });
            }
            holds
        });
        if is_valid
            && node.is_decimal
            && let Some((kind, fault)) = decimal::flaw(node, value, path)
        {
            self.report(kind, path, || fault);
            is_valid = false;
        }
        if is_valid || !self.quiet {
            is_valid &= match value {
                Json::Array(items) => self.check_array(node, items, path),
                Json::Object(entries) => self.check_object(node, entries, path),
                _ => true,
            };
        }
        if is_valid || !self.quiet {
            is_valid &= self.check_combinations(node, value, path);
        }
        // Where the whole node is judged again, its faults would be listed twice.
        #[cfg(feature = "jsonschema")]
        if let Some(delegated) = &node.delegated
            && (is_valid || !(self.quiet || delegated.needs_the_whole_node()))
        {
            let case = super::judge::DelegatedValue {
                schema,
                node,
                value,
                path,
            };
            is_valid &= case.judge(self.budget, (!self.quiet).then_some(&mut self.problems));
        }
        is_valid
    }

    fn check_array(&mut self, node: &Node, items: &[Json<'_>], path: &ValuePath<'_>) -> bool {
        let mut first_seen: HashMap<String, usize> = HashMap::new();
        self.all(items.iter().enumerate(), |walk, (index, item)| {
            let path = path.index(index);
            let fits = node
                .for_item(index)
                .is_none_or(|node| walk.check(node, item, &path));
            if !node.unique_items {
                return fits;
            }
            if !walk.spend(item.size()) {
                return false;
            }
            let first = *first_seen.entry(item.canonical()).or_insert(index);
            if first != index {
                walk.report("uniqueItems", &path, || Fault::RepeatedItem { first });
                return false;
            }
            fits
        })
    }

    fn check_object(
        &mut self,
        node: &Node,
        entries: &[KeyAndValue<'_>],
        path: &ValuePath<'_>,
    ) -> bool {
        let values_fit = self.all(entries, |walk, entry| {
            walk.check_entry(node, entry, entries, path)
        });
        if node.required.is_empty() || (self.quiet && !values_fit) {
            return values_fit;
        }
        let schema = self.schema;
        let sent: Option<HashSet<&str>> =
            (entries.len() > FEW_KEYS).then(|| entries.iter().map(|(key, _)| &**key).collect());
        let none_missing = self.all(&node.required, |walk, name| {
            let is_sent = match &sent {
                Some(sent) => sent.contains(name.as_str()),
                None => has_key(entries, name),
            };
            if !is_sent {
                let path = path.property(name, false);
                walk.report("missing", &path, || explain::missing(schema, node, name));
            }
            is_sent
        });
        values_fit && none_missing
    }

    fn check_entry(
        &mut self,
        object: &Node,
        (key, value): &KeyAndValue<'_>,
        entries: &[KeyAndValue<'_>],
        path: &ValuePath<'_>,
    ) -> bool {
        let schema = self.schema;
        let path = object.path_of(key, path);
        if let Some(names) = &object.property_names
            && !self.accepts(names, &Json::String(key.as_ref().into()))
        {
            self.report("unknown_key", &path, || Fault::KeyNotAllowed {
                expected: explain::expected(schema, names),
            });
            return false;
        }
        self.all(object.for_key(key), |walk, child| {
            if object.is_closed_by(child) {
                walk.report("unknown_key", &path, || {
                    explain::unknown_key(object, key, entries)
                });
                return false;
            }
            walk.check(child, value, &path)
        })
    }

    fn check_combinations(&mut self, node: &Node, value: &Json<'_>, path: &ValuePath<'_>) -> bool {
        let schema = self.schema;
        let mut is_valid = self.all(&node.all_of, |walk, part| walk.check(part, value, path));
        if !node.any_of.is_empty() {
            is_valid &= self.check_union(Union::AnyOf, &node.any_of, value, path);
        }
        if !node.one_of.is_empty() {
            is_valid &= self.check_union(Union::OneOf, &node.one_of, value, path);
        }
        if let Some(not) = &node.not
            && self.accepts(not, value)
        {
            self.report("not", path, || Fault::Forbidden {
                forbidden: explain::expected(schema, not),
                got: explain::got(value, path),
            });
            return false;
        }
        is_valid
    }

    fn check_union(
        &mut self,
        kind: Union,
        all: &[Node],
        value: &Json<'_>,
        path: &ValuePath<'_>,
    ) -> bool {
        let schema = self.schema;
        let branches = match union::narrow(schema, all, value) {
            Narrowed::Branches(branches) => branches,
            Narrowed::BadTag { name, tags } => {
                self.report_tag(value.get(name), tags, &path.property(name, false));
                return false;
            }
        };
        if let [only] = branches[..]
            && (self.quiet || union::likeliest(&branches, value).is_some())
        {
            return self.check(only, value, path);
        }

        let enough = match kind {
            Union::AnyOf => 1,
            Union::OneOf => 2,
        };
        let fitting = branches.iter().filter(|branch| self.accepts(branch, value));
        let fitting = fitting.take(enough).count();
        if fitting == 1 {
            return true;
        }
        // The problems of the branch that was meant teach more than a list of all branches.
        if fitting == 0
            && !self.quiet
            && let Some(index) = union::likeliest(&branches, value)
        {
            return self.check(branches[index], value, path);
        }
        self.report("union", path, || {
            let expected = explain::either(schema, all);
            let got = explain::got(value, path);
            match fitting {
                0 if all
                    .iter()
                    .any(|one| explain::wants_a_decimal_point(one, value)) =>
                {
                    Fault::DecimalComma { got }
                }
                0 => Fault::WrongType { expected, got },
                _ => Fault::Ambiguous { expected, got },
            }
        });
        false
    }

    fn report_tag(&mut self, sent: Option<&Json<'_>>, tags: Vec<Value>, path: &ValuePath<'_>) {
        if self.quiet {
            return;
        }
        match sent {
            Some(sent) => {
                let choices = Constraint::Choices(tags.into());
                self.report("enum", path, || explain::unmet(&choices, sent, path));
            }
            None => self.report("enum", path, || Fault::MissingTag { tags: &tags }),
        }
    }
}

fn has_key(entries: &[KeyAndValue<'_>], key: &str) -> bool {
    entries.iter().any(|(own, _)| own == key)
}

/// The steps that one look at `value` counts for. `node` may have many things to hold against it.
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
