//! Whether a new schema accepts everything that an old one did, and where it does not.

use std::collections::HashSet;
use std::sync::LazyLock;

use serde_json::Value;

use super::forms::{Steps, breadth, label, name, union_of};
use super::{Found, Severity};
use crate::json::Json;
use crate::schema::constraint::{Constraint, Subject, show};
use crate::schema::node::{Node, Types};
use crate::schema::{Schema, Walk, path};
use crate::text::list;

static ANYTHING: LazyLock<Node> = LazyLock::new(Node::default);

/// Each schema brings steps in proportion to its size. A comparison may also use up what `steps` holds.
pub(super) fn compare(
    old: &Schema,
    new: &Schema,
    ignore_new_widths: bool,
    steps: &Steps,
    found: &mut Found,
) {
    steps.0.update(|left| left + 16 * (old.size() + new.size()));
    let mut changes = Found::default();
    Comparison {
        old,
        new,
        ignore_new_widths,
        assumed: Vec::new(),
        steps,
    }
    .node(old.root(), new.root(), "", &mut changes);
    if steps.spend(0) {
        found.0.extend(changes.0);
    } else if old.to_exact_json() != new.to_exact_json() {
        found.judge(
            true,
            "",
            "the schemas differ, and are too intricate to compare",
        );
    }
}

struct Comparison<'s> {
    old: &'s Schema,
    new: &'s Schema,
    ignore_new_widths: bool,
    /// The pairs being compared further up, which a recursive type comes back to.
    assumed: Vec<(*const Node, *const Node)>,
    steps: &'s Steps,
}

impl<'s> Comparison<'s> {
    fn node(&mut self, old: &'s Node, new: &'s Node, place: &str, found: &mut Found) {
        let too_deep = if self.assumed.len() == 100 {
            usize::MAX
        } else {
            0
        };
        if !self.steps.spend(too_deep.max(1 + place.len() / 64)) {
            return;
        }
        if (&old.description, &old.examples, old.deprecated)
            != (&new.description, &new.examples, new.deprecated)
        {
            found.add(Severity::Wording, place, "the description changed");
        }
        let [was, is] = [old, new].map(|node| {
            node.default
                .as_ref()
                .map(|value| Json::from(value).canonical())
        });
        if was != is {
            found.judge(
                was.is_some(),
                place,
                format!(
                    "the default went from {} to {}",
                    old.default.as_ref().map_or("none".into(), show),
                    new.default.as_ref().map_or("none".into(), show)
                ),
            );
        }
        let pair = (
            std::ptr::from_ref(self.old.resolve(old)),
            std::ptr::from_ref(self.new.resolve(new)),
        );
        if !self.assumed.contains(&pair) {
            self.assumed.push(pair);
            self.alternatives(self.old.resolve(old), self.new.resolve(new), place, found);
            self.assumed.pop();
        }
    }

    fn alternatives(&mut self, old: &'s Node, new: &'s Node, place: &str, found: &mut Found) {
        let (steps, mut was_exclusive, mut is_exclusive) = (self.steps, true, true);
        let before = steps.forms(self.old, old, 4, &mut was_exclusive);
        let after = steps.forms(self.new, new, 4, &mut is_exclusive);
        if !steps.spend(before.len() * after.len() / 16) {
            return;
        }
        // A loosening must be reported too, since under `not` or in a `oneOf` it refuses more.
        if !(was_exclusive && is_exclusive)
            && (old.one_of.len() != new.one_of.len()
                || !self.all_same(union_of(old), union_of(new)))
        {
            let effect = if is_exclusive { "no longer" } else { "now" };
            found.judge(
                !is_exclusive,
                place,
                format!("its `oneOf` changed, and a value may {effect} fit two branches"),
            );
        }
        let mut used = vec![false; after.len()];
        for &(form, types) in &before {
            let candidates = after
                .iter()
                .enumerate()
                .filter(|(_, (_, other))| other.overlaps(types));
            let mut trials: Vec<(usize, Found)> = Vec::new();
            for (index, &(other, other_types)) in candidates.filter(|(_, (other, _))| {
                (before.len(), after.len()) == (1, 1)
                    || types != Types::OBJECT
                    || !steps.are_disjoint(form, other)
            }) {
                if !steps.spend(1 + breadth(form) + breadth(other)) {
                    return;
                }
                let mut trial = Found::default();
                if types != other_types {
                    trial.judge(
                        !other_types.has(types),
                        place,
                        format!(
                            "the type went from {} to {}",
                            name(types),
                            name(other_types)
                        ),
                    );
                }
                if !std::ptr::eq(form, old)
                    && !std::ptr::eq(other, new)
                    && form.description != other.description
                {
                    trial.add(Severity::Wording, place, "the description changed");
                }
                self.form(form, other, types, place, &mut trial);
                used[index] |= trial.0.is_empty();
                trials.push((index, trial));
            }
            match trials
                .into_iter()
                .min_by_key(|(_, trial)| (trial.breaks(), trial.0.len()))
            {
                Some((index, trial)) => {
                    used[index] = true;
                    found.0.extend(trial.0);
                }
                None => found.judge(
                    true,
                    place,
                    format!("it no longer takes {}", label((form, types))),
                ),
            }
        }
        after
            .iter()
            .zip(used)
            .filter(|(_, used)| !used)
            .for_each(|(form, _)| {
                found.judge(false, place, format!("it now also takes {}", label(*form)))
            });
    }

    /// Whether the nodes are pairwise the same but for their wording.
    fn all_same(
        &mut self,
        old: impl IntoIterator<Item = &'s Node>,
        new: impl IntoIterator<Item = &'s Node>,
    ) -> bool {
        let (old, new): (Vec<&Node>, Vec<&Node>) =
            (old.into_iter().collect(), new.into_iter().collect());
        let mut trial = Found::default();
        old.iter()
            .zip(&new)
            .for_each(|(old, new)| self.node(old, new, "", &mut trial));
        old.len() == new.len()
            && trial
                .0
                .iter()
                .all(|(severity, ..)| *severity == Severity::Wording)
    }

    fn form(&mut self, old: &'s Node, new: &'s Node, types: Types, place: &str, found: &mut Found) {
        self.constraints(old, new, types, place, found);
        let parts = |node: &'s Node| {
            [
                ("anyOf", &node.any_of[..]),
                ("oneOf", &node.one_of),
                ("allOf", &node.all_of),
                ("not", node.not.as_deref().map_or(&[], std::slice::from_ref)),
            ]
        };
        for ((keyword, was), (_, is)) in parts(old).into_iter().zip(parts(new)) {
            if !self.all_same(was, is) {
                found.judge(!is.is_empty(), place, format!("its `{keyword}` changed"));
            }
        }
        if types == Types::ARRAY {
            if old.unique_items != new.unique_items {
                found.judge(
                    new.unique_items,
                    place,
                    format!(
                        "its items {} be unique",
                        if new.unique_items {
                            "must now"
                        } else {
                            "need no longer"
                        }
                    ),
                );
            }
            for index in 0..=old.prefix_items.len().max(new.prefix_items.len()) {
                self.child(
                    old.for_item(index),
                    new.for_item(index),
                    &format!("{place}[]"),
                    found,
                );
            }
        } else if types == Types::OBJECT {
            self.object(old, new, place, found);
        }
    }

    fn child(
        &mut self,
        old: Option<&'s Node>,
        new: Option<&'s Node>,
        place: &str,
        found: &mut Found,
    ) {
        if old.is_some() || new.is_some() {
            self.node(
                old.unwrap_or(&ANYTHING),
                new.unwrap_or(&ANYTHING),
                place,
                found,
            );
        }
    }

    fn object(&mut self, old: &'s Node, new: &'s Node, place: &str, found: &mut Found) {
        for was in &old.properties {
            match new.property(&was.name) {
                Some(is) => self.node(&was.node, &is.node, &path::join(place, &was.name), found),
                None => found.judge(
                    true,
                    &path::join(place, &was.name),
                    "the parameter was removed",
                ),
            }
        }
        for is in new
            .properties
            .iter()
            .filter(|is| old.property(&is.name).is_none() && !is.required)
        {
            // In a map, the key was in use before it was declared.
            let mut trial = Found::default();
            old.for_key(&is.name)
                .filter(|was| was.types != Types::NONE)
                .for_each(|was| self.node(was, &is.node, "", &mut trial));
            found.judge(
                trial.breaks(),
                &path::join(place, &is.name),
                "an optional parameter was added",
            );
        }
        let [needed, needs]: [HashSet<&String>; 2] =
            [old, new].map(|node| node.required.iter().collect());
        for name in new.required.iter().filter(|name| !needed.contains(name)) {
            found.judge(
                true,
                &path::join(place, name),
                if old.property(name).is_some() {
                    "it is now required"
                } else {
                    "a required parameter was added"
                },
            );
        }
        for name in old
            .required
            .iter()
            .filter(|name| !needs.contains(name) && new.property(name).is_some())
        {
            found.judge(false, &path::join(place, name), "it is now optional");
        }

        let any_key = path::join(place, "*");
        match (old.is_closed(), new.is_closed()) {
            (false, false) => self.child(
                old.additional.as_deref(),
                new.additional.as_deref(),
                &any_key,
                found,
            ),
            (was, is) if was != is => found.judge(
                is,
                place,
                format!(
                    "it {} unknown keys",
                    if is { "now refuses" } else { "now allows" }
                ),
            ),
            _ => {}
        }
        let patterns = |node: &'s Node| {
            node.pattern_properties
                .iter()
                .map(|(pattern, _)| pattern.as_str())
        };
        if patterns(old).eq(patterns(new)) {
            old.pattern_properties
                .iter()
                .zip(&new.pattern_properties)
                .for_each(|((_, was), (_, is))| self.node(was, is, &any_key, found));
        } else {
            found.judge(true, place, "the patterns of its keys changed");
        }
        self.child(
            old.property_names.as_deref(),
            new.property_names.as_deref(),
            &any_key,
            found,
        );
    }

    fn constraints(
        &self,
        old: &'s Node,
        new: &'s Node,
        types: Types,
        place: &str,
        found: &mut Found,
    ) {
        let own = |node: &'s Node, count: usize| {
            node.constraints[..count]
                .iter()
                .filter(|one| one.applies_to().overlaps(types))
                .collect::<Vec<_>>()
        };
        let was = own(old, old.constraints.len());
        let is = own(
            new,
            if self.ignore_new_widths && old.width.is_none() {
                new.published
            } else {
                new.constraints.len()
            },
        );
        let choices = |node: &'s Node| {
            node.choices().map(|all| {
                all.iter()
                    .filter(|choice| types.has(Types::of(&(*choice).into())))
                    .collect::<Vec<&Value>>()
            })
        };

        if let (Some(before), Some(after)) = (choices(old), choices(new)) {
            let accepts = |schema: &Schema, node: &Node, choice: &Value| {
                let mut walk = Walk::with_steps(schema, self.steps.0.get());
                let verdict = walk.accepts(node, &choice.into());
                self.steps.0.set(walk.steps_left());
                verdict
            };
            let lost: Vec<String> = before
                .into_iter()
                .filter(|choice| accepts(self.old, old, choice) && !accepts(self.new, new, choice))
                .map(show)
                .collect();
            let gained: Vec<String> = after
                .into_iter()
                .filter(|choice| accepts(self.new, new, choice) && !accepts(self.old, old, choice))
                .map(show)
                .collect();
            for (values, is_breaking, what) in
                [(lost, true, "no longer"), (gained, false, "now also")]
                    .into_iter()
                    .filter(|(values, ..)| !values.is_empty())
            {
                found.judge(
                    is_breaking,
                    place,
                    format!("it {what} takes {}", list(values)),
                );
            }
            return;
        }
        let listed = choices(old);
        let is_implied = |rule: &Constraint| match &listed {
            Some(all) => all
                .iter()
                .all(|&choice| rule.holds(Subject::of(&choice.into()))),
            None => was.iter().any(|old| implies(old, rule)),
        };
        let tighter: Vec<&Constraint> = is
            .iter()
            .copied()
            .filter(|rule| !is_implied(rule))
            .collect();
        tighter
            .iter()
            .for_each(|rule| found.judge(true, place, format!("it must now {rule}")));
        let is_replaced = |rule: &Constraint| {
            tighter.iter().any(|new| new.name() == rule.name())
                || is.iter().any(|new| implies(new, rule))
        };
        was.iter()
            .filter(|rule| !is_replaced(rule))
            .for_each(|rule| found.judge(false, place, format!("it need no longer {rule}")));
    }
}

/// Whether whatever satisfies `known` satisfies `rule`.
fn implies(known: &Constraint, rule: &Constraint) -> bool {
    use Constraint::*;
    match (known, rule) {
        (Minimum(known), Minimum(rule)) | (Above(known), Minimum(rule) | Above(rule)) => {
            known >= rule
        }
        (Maximum(known), Maximum(rule)) | (Below(known), Maximum(rule) | Below(rule)) => {
            known <= rule
        }
        (Minimum(known), Above(rule)) => known > rule,
        (Maximum(known), Below(rule)) => known < rule,
        (MultipleOf(known), MultipleOf(rule)) => known.is_multiple_of(*rule),
        (MinLength(known), MinLength(rule))
        | (MinItems(known), MinItems(rule))
        | (MinKeys(known), MinKeys(rule)) => known >= rule,
        (MaxLength(known), MaxLength(rule))
        | (MaxItems(known), MaxItems(rule))
        | (MaxKeys(known), MaxKeys(rule)) => known <= rule,
        _ => known.name() == rule.name() && known.value() == rule.value(),
    }
}
