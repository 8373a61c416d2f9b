//! Settles a value before it is checked: drops `null` for optional keys, writes whole numbers as
//! integers, and repairs what has exactly one reading that loses nothing.
//!
//! Nothing here gives a verdict. Whatever comes out still goes through the check.

use std::borrow::Cow;
use std::collections::HashMap;

use super::check::{Walk, cost};
use super::constraint::Subject;
use super::node::{Node, Types};
use super::path::Path;
use super::union::{self, Narrowed};
use crate::error::Repair;
use crate::json::{self, Entry, Json, Num};

const MAX_REPAIRS: usize = 100;
/// For each value. It is dear, so that the budget of steps bounds memory too.
const STEPS_TO_COPY: usize = 8;

/// The repairs made so far, and whether any may be made.
pub(crate) struct Repairs {
    pub allowed: bool,
    max_depth: usize,
    listed: Vec<Repair>,
    unlisted: usize,
    /// Whole numbers written as floats so large that the sender may have rounded them.
    inexact: Vec<String>,
}

impl Repairs {
    pub(crate) fn new(allowed: bool, max_depth: usize) -> Self {
        Self {
            allowed,
            max_depth,
            listed: Vec::new(),
            unlisted: 0,
            inexact: Vec::new(),
        }
    }

    pub(crate) fn add(&mut self, path: &Path<'_>, message: &'static str) {
        if self.listed.len() < MAX_REPAIRS {
            self.listed.push(Repair::new(path.render(), message))
        } else {
            self.unlisted += 1
        }
    }

    pub(crate) fn inexact(&self) -> &[String] {
        &self.inexact
    }

    pub(crate) fn into_list(mut self) -> Vec<Repair> {
        self.listed.extend(
            (self.unlisted > 0)
                .then(|| Repair::new("", format!("made {} more repairs", self.unlisted))),
        );
        self.listed
    }

    fn absorb(&mut self, other: Self) {
        let room = MAX_REPAIRS.saturating_sub(self.listed.len());
        self.unlisted += other.unlisted + other.listed.len().saturating_sub(room);
        self.listed.extend(other.listed.into_iter().take(room));
        self.inexact.extend(
            other
                .inexact
                .into_iter()
                .take(MAX_REPAIRS.saturating_sub(self.inexact.len())),
        );
    }
}

impl Walk<'_> {
    pub(crate) fn settle(
        &mut self,
        node: &Node,
        value: &mut Json<'_>,
        path: &Path<'_>,
        repairs: &mut Repairs,
    ) {
        self.descend(cost(node, value), |walk| {
            if let Some(index) = node.reference {
                walk.settle(walk.schema.definition(index), value, path, repairs);
                return true;
            }
            if repairs.allowed {
                if retype(node, value, path, repairs) {
                    // What was inside a string has not been looked at yet.
                    walk.check_keys(value, path);
                }
                respell_choice(node, value, path, repairs);
            }
            match value {
                Json::Number(digits) if !node.types.has(Types::NUMBER) => {
                    write_as_integer(node, digits, path, repairs)
                }
                Json::Array(items) => {
                    for (index, item) in items.iter_mut().enumerate() {
                        node.for_item(index)
                            .into_iter()
                            .for_each(|node| walk.settle(node, item, &path.index(index), repairs));
                    }
                }
                Json::Object(entries) => walk.settle_object(node, entries, path, repairs),
                _ => {}
            }
            node.all_of
                .iter()
                .for_each(|part| walk.settle(part, value, path, repairs));
            for branches in [&node.any_of, &node.one_of]
                .into_iter()
                .filter(|branches| !branches.is_empty())
            {
                walk.settle_union(branches, value, path, repairs);
            }
            true
        });
    }

    fn settle_object(
        &mut self,
        node: &Node,
        entries: &mut Vec<Entry<'_>>,
        path: &Path<'_>,
        repairs: &mut Repairs,
    ) {
        if repairs.allowed {
            respell_keys(node, entries, path, repairs);
        }
        entries.retain_mut(|(key, value)| {
            let property = node.property(key);
            let path = property.map_or_else(
                || path.key(key),
                |found| path.property(key, found.node.sensitive),
            );
            if let Some(optional) = property.filter(|found| !found.required) {
                let is_blank = repairs.allowed
                    && value
                        .as_str()
                        .is_some_and(|text| matches!(text.trim(), "" | "null"));
                if (is_blank || *value == Json::Null) && !self.accepts(&optional.node, value) {
                    if is_blank {
                        repairs.add(&path, "treated an empty value as left out");
                    }
                    return false;
                }
            }
            match property {
                Some(only) if node.pattern_properties.is_empty() => {
                    self.settle(&only.node, value, &path, repairs)
                }
                _ => node
                    .for_key(key)
                    .for_each(|node| self.settle(node, value, &path, repairs)),
            }
            true
        });
    }

    fn settle_union(
        &mut self,
        all: &[Node],
        value: &mut Json<'_>,
        path: &Path<'_>,
        repairs: &mut Repairs,
    ) {
        if let Narrowed::Branches(branches) = union::narrow(self.schema, all, value) {
            let is_container = matches!(value, Json::Array(_) | Json::Object(_));
            let meant = match branches[..] {
                [only] if is_container && union::likeliest(&branches, value).is_some() => {
                    Some(only)
                }
                // A branch for any number takes it as it is written.
                _ if matches!(value, Json::Number(_)) => branches
                    .iter()
                    .copied()
                    .filter(|branch| self.accepts(branch, value))
                    .min_by_key(|branch| !branch.types.has(Types::NUMBER)),
                _ => branches
                    .iter()
                    .copied()
                    .find(|branch| self.accepts(branch, value)),
            };
            if let Some(branch) = meant {
                return self.settle(branch, value, path, repairs);
            }
        }

        if let Some((reading, made)) = self.reread(all, value, path, repairs) {
            *value = reading;
            repairs.absorb(made);
        }
    }

    /// Settles a copy of `value` for each branch, and gives the one reading that is clearly meant.
    fn reread<'a>(
        &mut self,
        all: &[Node],
        value: &Json<'a>,
        path: &Path<'_>,
        repairs: &Repairs,
    ) -> Option<(Json<'a>, Repairs)> {
        let branches: Vec<&Node> = all
            .iter()
            .map(|branch| self.schema.resolve(branch))
            .collect();
        let likeliest =
            union::likeliest(&branches, value).filter(|_| matches!(value, Json::Object(_)));
        let (mut passing, mut failing, mut is_ambiguous): (Option<(Json<'a>, Repairs)>, _, _) =
            (None, None, false);
        let cost = STEPS_TO_COPY * value.size();
        for (index, branch) in all.iter().enumerate() {
            if !self.spend(cost) {
                return None;
            }
            let (mut reading, mut made) = (
                value.clone(),
                Repairs::new(repairs.allowed, repairs.max_depth),
            );
            self.settle(branch, &mut reading, path, &mut made);
            if self.accepts(branch, &reading) {
                // A reading that only dropped nulls is no repair, and outranks any that is.
                if made.listed.is_empty() {
                    return Some((reading, made));
                }
                is_ambiguous |= passing.as_ref().is_some_and(|(other, _)| *other != reading);
                passing = Some((reading, made));
            } else if likeliest == Some(index) && matches!(reading, Json::Object(_)) {
                // If the call is refused, this keeps what was repairable out of its problems.
                failing = Some((reading, made));
            }
        }
        passing.or(failing).filter(|_| !is_ambiguous)
    }
}

/// JSON Schema calls `5.0` an integer; serde does not.
fn write_as_integer(
    node: &Node,
    digits: &mut Cow<'_, str>,
    path: &Path<'_>,
    repairs: &mut Repairs,
) {
    if !node.types.has(Types::INTEGER) || (!digits.contains(['.', 'e', 'E']) && digits != "-0") {
        return;
    }
    match Num::parse(digits) {
        number if number.is_integer() && number.exceeds_a_double() => {
            let in_range = node.admits(Subject::Number(number));
            repairs
                .inexact
                .extend((in_range && repairs.inexact.len() < MAX_REPAIRS).then(|| path.render()));
        }
        Num::Int(int) => *digits = int.to_string().into(),
        Num::Float(_) => {}
    }
}

/// Whether it decoded a string.
fn retype(node: &Node, value: &mut Json<'_>, path: &Path<'_>, repairs: &mut Repairs) -> bool {
    if node.types.has(Types::of(value)) {
        return false;
    }
    let room = repairs.max_depth.saturating_sub(path.depth());
    let decoded = match &*value {
        Json::String(text) => decode(text.trim(), room)
            .map(|inner| (inner, "read a string as the value written in it")),
        // Only plain digits: a sender's own parser may have turned 1.10 into 1.1.
        Json::Number(digits) if !digits.contains(['.', 'e', 'E']) => {
            Some((Json::String(digits.clone()), "read a number as text"))
        }
        _ => None,
    };
    // `[1, 2]` for a list of lists, and "a, b" for a list, each have two readings.
    let is_one_item = *value != Json::Null
        && !path.is_item()
        && value.as_str().is_none_or(|text| {
            let text = text.trim();
            !matches!(text, "" | "null")
                && !text.starts_with(['[', '"'])
                && (text.starts_with('{') || !text.contains([',', '\n']))
        });
    if let Some((decoded, message)) =
        decoded.filter(|(decoded, _)| node.types.has(Types::of(decoded)))
    {
        *value = decoded;
        repairs.add(path, message);
        return true;
    }
    if node.types.has(Types::ARRAY) && node.prefix_items.is_empty() && is_one_item && room > 0 {
        *value = Json::Array(vec![std::mem::replace(value, Json::Null)]);
        repairs.add(path, "read a single value as a list of one");
    }
    false
}

fn decode(text: &str, max_depth: usize) -> Option<Json<'static>> {
    if let Some(flag) = [true, false]
        .into_iter()
        .find(|flag| text.eq_ignore_ascii_case(&flag.to_string()))
    {
        return Some(Json::Bool(flag));
    }
    // "1.000" is one to some writers and a thousand to others.
    let may_be_thousands = text
        .trim_start_matches('-')
        .split_once('.')
        .is_some_and(|(whole, fraction)| whole.len() <= 3 && whole != "0" && fraction.len() == 3);
    let decoded = json::read(text, max_depth).ok()?;
    match decoded {
        Json::Number(_) if may_be_thousands => None,
        Json::String(_) | Json::Null => None,
        _ => Some(decoded.into_owned()),
    }
}

fn respell_choice(node: &Node, value: &mut Json<'_>, path: &Path<'_>, repairs: &mut Repairs) {
    let (Some(choices), Some(text)) = (node.indexed_choices(), value.as_str()) else {
        return;
    };
    if text.len() > 256 || choices.include(Subject::Text(text)) {
        return;
    }
    // Separators count only between letters: "-1" is not "1", nor "a-" "a".
    let is_word = |text: &str| {
        text.split(['_', '-', ' '])
            .all(|word| word.starts_with(char::is_alphabetic))
    };
    let same = |choice: &&str| {
        choice.to_lowercase() == text.to_lowercase() || (is_word(text) && is_word(choice))
    };
    if let [only] = choices
        .spelt_like(text)
        .filter(same)
        .take(2)
        .collect::<Vec<_>>()[..]
    {
        *value = Json::String(only.to_owned().into());
        repairs.add(path, "corrected the spelling of a choice");
    }
}

fn respell_keys(node: &Node, entries: &mut [Entry<'_>], path: &Path<'_>, repairs: &mut Repairs) {
    let is_stray = |key: &str| {
        key.len() <= 128
            && node.property(key).is_none()
            && node.for_key(key).all(|node| node.types == Types::NONE)
    };
    if node.properties.is_empty() || !entries.iter().any(|(key, _)| is_stray(key)) {
        return;
    }
    let names = || {
        node.properties
            .iter()
            .map(|property| property.name.as_str())
            .enumerate()
    };
    // Each key that may be meant for a property, rightly spelt or not.
    let meant: Vec<Option<usize>> = entries
        .iter()
        .map(
            |(key, _)| match is_stray(key).then(|| node.spellings.like(key, names())) {
                Some(&[only]) => Some(only),
                _ => node.position(key),
            },
        )
        .collect();
    let mut claims: HashMap<usize, usize> = HashMap::new();
    meant
        .iter()
        .flatten()
        .for_each(|&position| *claims.entry(position).or_default() += 1);
    for ((key, _), position) in entries.iter_mut().zip(meant) {
        // An open object allows the stray key, so it is only at fault if the right one is required.
        if let Some(property) = position
            .filter(|position| claims[position] == 1)
            .map(|position| &node.properties[position])
            && *key != property.name
            && (node.is_closed() || property.required)
        {
            *key = property.name.clone().into();
            repairs.add(
                &path.property(&property.name, false),
                "corrected the spelling of a key",
            );
        }
    }
}
