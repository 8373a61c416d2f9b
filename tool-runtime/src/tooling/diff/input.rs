//! Finds whether a new schema accepts everything that an old one did, and where it does not.

use std::collections::HashSet;
use std::ptr;
use std::slice::from_ref;
use std::sync::LazyLock;

use super::change::Severity;
use super::choices::{self, Enumerated};
use super::constraints::{self, NewWidths};
use super::forms::{Form, are_disjoint, breadth, forms};
use super::found::Found;
use crate::json::Json;
use crate::json::abridged;
use crate::schema::delegated::{Keyword, Operand};
use crate::schema::node::Node;
use crate::schema::types::Types;
use crate::schema::{Schema, path};
use crate::util::budget::Budget;

/// A deeper comparison is given up, so that it cannot overflow the stack.
const MAX_DEPTH: usize = 100;

static ANYTHING: LazyLock<Node> = LazyLock::new(Node::default);

/// Each schema brings steps in proportion to its size. A comparison may also use up what `budget`
/// holds.
pub(super) fn compare(
    old: &Schema,
    new: &Schema,
    new_widths: NewWidths,
    budget: &Budget,
    found: &mut Found,
) {
    budget.grant(16 * (old.size() + new.size()));
    let mut comparer = Comparer {
        old,
        new,
        new_widths,
        in_progress: Vec::new(),
        budget,
    };
    let mut differences = Found::default();
    comparer.node(old.root(), new.root(), "", &mut differences);

    // A comparison that ran out of steps may have missed a break, so its differences are dropped.
    if !budget.is_spent() {
        found.append(differences);
    } else if old.to_exact_json() != new.to_exact_json() {
        found.breaking("", "the schemas differ, and are too intricate to compare");
    }
}

/// Walks two schemas side by side. Each method compares the part that it is named after.
struct Comparer<'s> {
    old: &'s Schema,
    new: &'s Schema,
    new_widths: NewWidths,
    /// The pairs being compared further up, which a recursive type comes back to.
    in_progress: Vec<Pair>,
    budget: &'s Budget,
}

/// Two nodes, known by their addresses.
#[derive(PartialEq)]
struct Pair {
    old: *const Node,
    new: *const Node,
}

/// A new form that could stand for an old one.
struct Successor {
    /// Its position among the new forms.
    index: usize,
    differences: Found,
}

impl<'s> Comparer<'s> {
    fn node(&mut self, old: &'s Node, new: &'s Node, place: &str, found: &mut Found) {
        let is_too_deep = self.in_progress.len() == MAX_DEPTH;
        let cost = if is_too_deep {
            usize::MAX
        } else {
            1 + place.len() / 64
        };
        if !self.budget.spend(cost) {
            return;
        }
        // A reference has annotations of its own, so they are compared before it is followed.
        compare_annotations(old, new, place, found);

        let old = self.old.resolve(old);
        let new = self.new.resolve(new);
        let pair = Pair { old, new };
        if !self.in_progress.contains(&pair) {
            self.in_progress.push(pair);
            self.forms(old, new, place, found);
            self.in_progress.pop();
        }
    }

    /// For a part that either schema may leave out, which then allows anything.
    fn optional_node(
        &mut self,
        old: Option<&'s Node>,
        new: Option<&'s Node>,
        place: &str,
        found: &mut Found,
    ) {
        if old.is_none() && new.is_none() {
            return;
        }
        let old = old.unwrap_or(&ANYTHING);
        let new = new.unwrap_or(&ANYTHING);
        self.node(old, new, place, found);
    }

    /// Pairs each form of `old` with the closest form of `new`, and reports how the two differ.
    fn forms(&mut self, old: &'s Node, new: &'s Node, place: &str, found: &mut Found) {
        let before = forms(self.budget, self.old, old);
        let after = forms(self.budget, self.new, new);
        if !self.budget.spend(before.all.len() * after.all.len() / 16) {
            return;
        }
        // A `oneOf` refuses a value that fits two branches, so even a looser branch can break it.
        // A loosening must be reported too, since under `not` or in a `oneOf` it refuses more.
        if (before.may_overlap || after.may_overlap) && !self.is_same_union(old, new) {
            if after.may_overlap {
                found.breaking(
                    place,
                    "its `oneOf` changed, and a value may now fit two branches",
                );
            } else {
                found.compatible(
                    place,
                    "its `oneOf` changed, and a value may no longer fit two branches",
                );
            }
        }

        let is_the_only_pair = before.all.len() == 1 && after.all.len() == 1;
        let mut is_paired = vec![false; after.all.len()];
        for &old_form in &before.all {
            let mut candidates = Vec::new();
            for (index, &new_form) in after.all.iter().enumerate() {
                if !new_form.types.overlaps(old_form.types) {
                    continue;
                }
                // Where there is no other form, a list of differences says more than "it is gone".
                if !is_the_only_pair && self.are_other_variants(old_form, new_form) {
                    continue;
                }
                if !self
                    .budget
                    .spend(1 + breadth(old_form.node) + breadth(new_form.node))
                {
                    return;
                }
                let mut differences = Found::default();
                compare_types(old_form, new_form, place, &mut differences);
                // The description of the node itself is compared with its other annotations.
                let are_branches = !ptr::eq(old_form.node, old) && !ptr::eq(new_form.node, new);
                if are_branches && old_form.node.description != new_form.node.description {
                    differences.wording(place, "the description changed");
                }
                self.keywords(
                    old_form.node,
                    new_form.node,
                    old_form.types,
                    place,
                    &mut differences,
                );
                // An exact copy of an old form is no new form, even if another copy is chosen.
                if differences.is_empty() {
                    is_paired[index] = true;
                }
                candidates.push(Successor { index, differences });
            }
            match closest(candidates) {
                Some(candidate) => {
                    is_paired[candidate.index] = true;
                    found.append(candidate.differences);
                }
                None => found.breaking(place, format!("it no longer takes {}", old_form.label())),
            }
        }
        for (index, new_form) in after.all.iter().enumerate() {
            if !is_paired[index] {
                found.compatible(place, format!("it now also takes {}", new_form.label()));
            }
        }
    }

    /// Objects that share no value, such as two variants of an enum, are not versions of one form.
    fn are_other_variants(&self, old: Form<'s>, new: Form<'s>) -> bool {
        old.types == Types::OBJECT && are_disjoint(self.budget, old.node, new.node)
    }

    fn is_same_union(&mut self, old: &'s Node, new: &'s Node) -> bool {
        old.one_of.len() == new.one_of.len() && self.are_same(old.branches(), new.branches())
    }

    /// Whether the nodes are pairwise the same but for their wording.
    fn are_same(&mut self, old: &'s [Node], new: &'s [Node]) -> bool {
        let mut differences = Found::default();
        for (old, new) in old.iter().zip(new) {
            self.node(old, new, "", &mut differences);
        }
        old.len() == new.len() && differences.is_only_wording()
    }

    /// Everything that the two nodes say about values of `types`.
    fn keywords(
        &mut self,
        old: &'s Node,
        new: &'s Node,
        types: Types,
        place: &str,
        found: &mut Found,
    ) {
        if let Some(before) = Enumerated::of(self.old, old, types)
            && let Some(after) = Enumerated::of(self.new, new, types)
        {
            choices::compare(&before, &after, self.budget, place, found);
        } else {
            constraints::compare(old, new, types, self.new_widths, place, found);
        }

        self.combinator("anyOf", &old.any_of, &new.any_of, place, found);
        self.combinator("oneOf", &old.one_of, &new.one_of, place, found);
        self.combinator("allOf", &old.all_of, &new.all_of, place, found);
        self.combinator("not", negated(old), negated(new), place, found);
        self.delegated(old, new, place, found);

        if types == Types::ARRAY {
            self.items(old, new, place, found);
        } else if types == Types::OBJECT {
            self.properties(old, new, place, found);
            compare_required(old, new, place, found);
            self.undeclared_keys(old, new, place, found);
        }
    }

    /// For a keyword that was not taken apart into forms. Only dropping it is known to be safe.
    fn combinator(
        &mut self,
        keyword: &str,
        old: &'s [Node],
        new: &'s [Node],
        place: &str,
        found: &mut Found,
    ) {
        if !self.are_same(old, new) {
            let severity = Severity::breaking_if(!new.is_empty());
            found.add(severity, place, format!("its `{keyword}` changed"));
        }
    }

    /// Nothing is known of what a change to these keywords does, so any change breaks.
    fn delegated(&mut self, old: &'s Node, new: &'s Node, place: &str, found: &mut Found) {
        let (before, after) = (old.delegated_keywords(), new.delegated_keywords());
        let is_new = |new: &&Keyword<Node>| before.iter().all(|old| old.name != new.name);
        for keyword in before.iter().chain(after.iter().filter(is_new)) {
            let find = |all: &'s [Keyword<Node>]| all.iter().find(|one| one.name == keyword.name);
            let is_same = match (find(before), find(after)) {
                (Some(before), Some(after)) => self.is_same_operand(before, after),
                _ => false,
            };
            if !is_same {
                found.breaking(place, format!("its `{}` changed", keyword.name));
            }
        }
        if old.unknown_format != new.unknown_format {
            found.wording(place, "its `format` changed, which is not enforced");
        }
    }

    fn is_same_operand(&mut self, old: &'s Keyword<Node>, new: &'s Keyword<Node>) -> bool {
        match (&old.operand, &new.operand) {
            (Operand::Data(old), Operand::Data(new)) => old == new,
            (Operand::Schema(old), Operand::Schema(new)) => {
                self.are_same(from_ref(old), from_ref(new))
            }
            (Operand::Named(old), Operand::Named(new)) => {
                old.len() == new.len()
                    && old.iter().zip(new).all(|((old_key, old), (new_key, new))| {
                        old_key == new_key && self.are_same(from_ref(old), from_ref(new))
                    })
            }
            _ => false,
        }
    }

    fn items(&mut self, old: &'s Node, new: &'s Node, place: &str, found: &mut Found) {
        if !old.unique_items && new.unique_items {
            found.breaking(place, "its items must now be unique");
        } else if old.unique_items && !new.unique_items {
            found.compatible(place, "its items need no longer be unique");
        }
        let any_item = format!("{place}[]");
        let longest_prefix = old.prefix_items.len().max(new.prefix_items.len());
        // The index just past the prefixes stands for all the later items.
        let most = [old, new].map(|array| array.max_items().unwrap_or(usize::MAX));
        for index in (0..=longest_prefix).take(most[0].min(most[1])) {
            self.optional_node(old.for_item(index), new.for_item(index), &any_item, found);
        }
    }

    fn properties(&mut self, old: &'s Node, new: &'s Node, place: &str, found: &mut Found) {
        for before in &old.properties {
            let place = path::join(place, &before.name);
            match new.property(&before.name) {
                Some(after) => self.node(&before.node, &after.node, &place, found),
                None => found.breaking(&place, "the parameter was removed"),
            }
        }
        for after in &new.properties {
            // A new parameter that is required is reported with the other required keys.
            if old.property(&after.name).is_some() || after.required {
                continue;
            }
            // In a map, the key was in use before it was declared.
            let mut differences = Found::default();
            for before in old.for_key(&after.name) {
                if before.types != Types::NONE {
                    self.node(before, &after.node, "", &mut differences);
                }
            }
            let severity = Severity::breaking_if(differences.breaks());
            let place = path::join(place, &after.name);
            found.add(severity, &place, "an optional parameter was added");
        }
    }

    fn undeclared_keys(&mut self, old: &'s Node, new: &'s Node, place: &str, found: &mut Found) {
        let any_key = path::join(place, "*");
        if !old.is_closed() && !new.is_closed() {
            self.optional_node(
                old.additional.as_deref(),
                new.additional.as_deref(),
                &any_key,
                found,
            );
        } else if !old.is_closed() {
            found.breaking(place, "it now refuses unknown keys");
        } else if !new.is_closed() {
            found.compatible(place, "it now allows unknown keys");
        }

        if key_patterns(old).eq(key_patterns(new)) {
            let pairs = old.pattern_properties.iter().zip(&new.pattern_properties);
            for (before, after) in pairs {
                self.node(&before.node, &after.node, &any_key, found);
            }
        } else {
            found.breaking(place, "the patterns of its keys changed");
        }

        self.optional_node(
            old.property_names.as_deref(),
            new.property_names.as_deref(),
            &any_key,
            found,
        );
    }
}

/// A candidate that breaks nothing wins, and then the one with the fewest differences.
fn closest(candidates: Vec<Successor>) -> Option<Successor> {
    candidates
        .into_iter()
        .min_by_key(|candidate| (candidate.differences.breaks(), candidate.differences.len()))
}

fn compare_annotations(old: &Node, new: &Node, place: &str, found: &mut Found) {
    if old.description != new.description
        || old.examples != new.examples
        || old.deprecated != new.deprecated
    {
        found.wording(place, "the description changed");
    }
    let canonical_default = |node: &Node| Some(Json::from(node.default.as_ref()?).canonical());
    if canonical_default(old) != canonical_default(new) {
        // A call that relied on the old default now means something else.
        let severity = Severity::breaking_if(old.default.is_some());
        let before = shown_default(old);
        let after = shown_default(new);
        found.add(
            severity,
            place,
            format!("the default went from {before} to {after}"),
        );
    }
}

fn shown_default(node: &Node) -> String {
    match &node.default {
        Some(default) => abridged(default),
        None => "none".to_owned(),
    }
}

fn compare_types(old: Form<'_>, new: Form<'_>, place: &str, found: &mut Found) {
    if old.types != new.types {
        let severity = Severity::breaking_if(!new.types.has(old.types));
        let before = old.type_name();
        let after = new.type_name();
        found.add(
            severity,
            place,
            format!("the type went from {before} to {after}"),
        );
    }
}

fn compare_required(old: &Node, new: &Node, place: &str, found: &mut Found) {
    let required_before: HashSet<&String> = old.required.iter().collect();
    for name in &new.required {
        if required_before.contains(name) {
            continue;
        }
        let place = path::join(place, name);
        if old.property(name).is_some() {
            found.breaking(&place, "it is now required");
        } else {
            found.breaking(&place, "a required parameter was added");
        }
    }

    let required_after: HashSet<&String> = new.required.iter().collect();
    for name in &old.required {
        if !required_after.contains(name) && new.property(name).is_some() {
            found.compatible(&path::join(place, name), "it is now optional");
        }
    }
}

/// The node's `not`, as a list like the other combinators.
fn negated(node: &Node) -> &[Node] {
    match &node.not {
        Some(negated) => from_ref(negated),
        None => &[],
    }
}

fn key_patterns(node: &Node) -> impl Iterator<Item = &str> {
    node.pattern_properties
        .iter()
        .map(|one| one.pattern.as_str())
}
