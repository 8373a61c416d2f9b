//! One node of the tree.

use std::collections::HashMap;
use std::ops::BitOr;

use serde_json::Value;
use tool_syntax::pattern::Pattern;

use super::choices::Choices;
use super::constraint::{Constraint, Subject};
use super::path;
use super::spellings::Spellings;
use crate::json::{Json, Num};

/// A set of JSON types. `NUMBER` includes `INTEGER`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Types(u8);

impl Types {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const STRING: Self = Self(1);
    pub(crate) const INTEGER: Self = Self(2);
    pub(crate) const NUMBER: Self = Self(2 | 4);
    pub(crate) const BOOLEAN: Self = Self(8);
    pub(crate) const ARRAY: Self = Self(16);
    pub(crate) const OBJECT: Self = Self(32);
    pub(crate) const NULL: Self = Self(64);
    pub(crate) const ANY: Self = Self(127);

    const NAMED: [(Self, &str); 7] = [
        (Self::STRING, "string"),
        (Self::NUMBER, "number"),
        (Self::INTEGER, "integer"),
        (Self::BOOLEAN, "boolean"),
        (Self::ARRAY, "array"),
        (Self::OBJECT, "object"),
        (Self::NULL, "null"),
    ];

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::NAMED
            .iter()
            .find(|(_, known)| *known == name)
            .map(|&(types, _)| types)
    }

    pub(crate) fn of(value: &Json<'_>) -> Self {
        Subject::of(value).types()
    }

    pub(crate) fn each(self) -> impl Iterator<Item = (Self, &'static str)> {
        Self::NAMED.into_iter().filter(move |&(one, _)| {
            self.has(one) && !(one == Self::INTEGER && self.has(Self::NUMBER))
        })
    }

    #[inline]
    pub(crate) fn has(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for Types {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Default for Types {
    fn default() -> Self {
        Self::ANY
    }
}

/// The default node accepts anything.
#[derive(Debug, Default)]
pub(crate) struct Node {
    pub types: Types,
    pub constraints: Vec<Constraint>,
    /// How many of the constraints are published. The rest are the bounds of the number type.
    pub published: usize,
    /// The number type, such as `uint32`.
    pub width: Option<&'static str>,

    pub prefix_items: Vec<Node>,
    pub items: Option<Box<Node>>,
    pub unique_items: bool,

    pub properties: Vec<Property>,
    pub index: HashMap<String, usize>,
    pub spellings: Spellings,
    pub required: Vec<String>,
    pub pattern_properties: Vec<(Pattern, Node)>,
    pub additional: Option<Box<Node>>,
    pub property_names: Option<Box<Node>>,

    pub any_of: Vec<Node>,
    pub one_of: Vec<Node>,
    pub all_of: Vec<Node>,
    pub not: Option<Box<Node>>,
    /// A node with a reference has nothing else but annotations.
    pub reference: Option<usize>,

    pub description: Option<String>,
    pub default: Option<Value>,
    pub examples: Vec<Value>,
    pub deprecated: bool,
    pub sensitive: bool,

    /// Whether a value can be checked as it goes by, with no second look.
    pub streams: bool,
    /// A bit for each required property, when the node streams.
    pub required_bits: u64,
}

#[derive(Debug)]
pub(crate) struct Property {
    pub name: String,
    pub required: bool,
    pub node: Node,
}

impl Property {
    /// `self.name == key`, without the call to `memcmp` that takes longer than comparing most keys does.
    #[inline]
    pub(super) fn is_named(&self, key: &str) -> bool {
        fn ends<const N: usize>(text: &str) -> Option<(&[u8; N], &[u8; N])> {
            text.as_bytes()
                .first_chunk()
                .zip(text.as_bytes().last_chunk())
        }
        self.name.len() == key.len()
            && match key.len() {
                2..4 => ends::<2>(&self.name) == ends(key),
                4..8 => ends::<4>(&self.name) == ends(key),
                8..=16 => ends::<8>(&self.name) == ends(key),
                _ => self.name == key,
            }
    }
}

impl Node {
    pub(crate) fn property(&self, name: &str) -> Option<&Property> {
        self.position(name).map(|index| &self.properties[index])
    }

    pub(crate) fn position(&self, name: &str) -> Option<usize> {
        if self.properties.len() <= 12 {
            self.properties
                .iter()
                .position(|property| property.is_named(name))
        } else {
            self.index.get(name).copied()
        }
    }

    /// The schemas that the value of `key` must satisfy.
    pub(crate) fn for_key<'s>(&'s self, key: &str) -> impl Iterator<Item = &'s Node> {
        let declared = self.property(key).map(|property| &property.node);
        let mut matching = self
            .pattern_properties
            .iter()
            .filter(|(pattern, _)| pattern.is_match(key))
            .peekable();
        let additional = self
            .additional
            .as_deref()
            .filter(|_| declared.is_none() && matching.peek().is_none());
        declared
            .into_iter()
            .chain(matching.map(|(_, node)| node))
            .chain(additional)
    }

    #[inline]
    pub(crate) fn for_item(&self, index: usize) -> Option<&Node> {
        self.prefix_items.get(index).or(self.items.as_deref())
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.additional
            .as_ref()
            .is_some_and(|node| node.types == Types::NONE)
    }

    pub(crate) fn choices(&self) -> Option<&[Value]> {
        self.indexed_choices().map(|choices| &**choices)
    }

    pub(super) fn indexed_choices(&self) -> Option<&Choices> {
        self.constraints
            .iter()
            .find_map(|constraint| match constraint {
                Constraint::Choices(choices) => Some(choices),
                _ => None,
            })
    }

    /// Whether its `enum`, if it has one, includes `subject`.
    pub(crate) fn lists(&self, subject: Subject<'_>) -> bool {
        self.constraints
            .iter()
            .all(|one| !matches!(one, Constraint::Choices(_)) || one.holds(subject))
    }

    /// The tightest bound on one side, and whether it is exclusive.
    pub(crate) fn bound(&self, upper: bool) -> Option<(Num, bool)> {
        let bounds = self
            .constraints
            .iter()
            .filter_map(|constraint| match (constraint, upper) {
                (Constraint::Maximum(bound), true) | (Constraint::Minimum(bound), false) => {
                    Some((*bound, false))
                }
                (Constraint::Below(bound), true) | (Constraint::Above(bound), false) => {
                    Some((*bound, true))
                }
                _ => None,
            });
        bounds.reduce(|a, b| {
            if (a.0 == b.0 && a.1) || (a.0 != b.0 && (a.0 < b.0) == upper) {
                a
            } else {
                b
            }
        })
    }

    /// Whether the type and the constraints allow `subject`. What it holds is not looked at.
    #[inline(always)]
    pub(crate) fn admits(&self, subject: Subject<'_>) -> bool {
        // A closure would not be inlined, and so not be narrowed to the caller's kind of subject.
        for constraint in &self.constraints {
            if !constraint.holds(subject) {
                return false;
            }
        }
        self.types.has(subject.types())
    }

    /// The nodes that apply to the same value as this one.
    pub(crate) fn in_place(&self) -> impl Iterator<Item = &Node> {
        self.any_of
            .iter()
            .chain(&self.one_of)
            .chain(&self.all_of)
            .chain(self.not.as_deref())
    }

    pub(crate) fn visit<'s>(&'s self, place: &str, visitor: &mut dyn FnMut(&str, &'s Node)) {
        visitor(place, self);
        for property in &self.properties {
            property
                .node
                .visit(&path::join(place, &property.name), visitor);
        }
        for node in self.prefix_items.iter().chain(self.items.as_deref()) {
            node.visit(&format!("{place}[]"), visitor);
        }
        for node in self
            .pattern_properties
            .iter()
            .map(|(_, node)| node)
            .chain(self.additional.as_deref())
        {
            node.visit(&path::join(place, "*"), visitor);
        }
        self.in_place().for_each(|node| node.visit(place, visitor));
    }
}
