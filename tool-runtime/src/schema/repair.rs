//! Settles a value before it is checked: drops `null` for optional keys, writes whole numbers as
//! integers, and repairs what has exactly one reading that loses nothing.
//!
//! Nothing here gives a verdict. Whatever comes out still goes through the check.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use serde_json::Value;
use tool_syntax::name::fold;

use super::check::{Walk, cost};
use super::node::{Node, Types};
use super::path::Path;
use super::union::{self, Narrowed};
use crate::error::Repair;
use crate::json::{self, Entry, Json, Num};

const MAX_REPAIRS: usize = 100;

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
        Self { allowed, max_depth, listed: Vec::new(), unlisted: 0, inexact: Vec::new() }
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
        self.listed
            .extend((self.unlisted > 0).then(|| Repair::new("", format!("made {} more repairs", self.unlisted))));
        self.listed
    }

    fn absorb(&mut self, other: Self) {
        let room = MAX_REPAIRS.saturating_sub(self.listed.len());
        self.unlisted += other.unlisted + other.listed.len().saturating_sub(room);
        self.listed.extend(other.listed.into_iter().take(room));
        self.inexact.extend(other.inexact.into_iter().take(MAX_REPAIRS.saturating_sub(self.inexact.len())));
    }
}

impl Walk<'_> {
    pub(crate) fn settle(&mut self, node: &Node, value: &mut Json<'_>, path: &Path<'_>, repairs: &mut Repairs) {
        self.descend(cost(value), |walk| {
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
                Json::Number(digits) if !node.types.has(Types::NUMBER) => write_as_integer(node, digits, path, repairs),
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
            node.all_of.iter().for_each(|part| walk.settle(part, value, path, repairs));
            for branches in [&node.any_of, &node.one_of].into_iter().filter(|branches| !branches.is_empty()) {
                walk.settle_union(branches, value, path, repairs);
            }
            true
        });
    }

    fn settle_object(&mut self, node: &Node, entries: &mut Vec<Entry<'_>>, path: &Path<'_>, repairs: &mut Repairs) {
        if repairs.allowed {
            respell_keys(node, entries, path, repairs);
        }
        entries.retain_mut(|(key, value)| {
            let property = node.property(key);
            let path = property.map_or_else(|| path.key(key), |found| path.property(key, found.node.sensitive));
            if let Some(optional) = property.filter(|found| !found.required) {
                let is_blank = repairs.allowed && value.as_str().is_some_and(|text| matches!(text.trim(), "" | "null"));
                if (is_blank || *value == Json::Null) && !self.accepts(&optional.node, value) {
                    if is_blank {
                        repairs.add(&path, "treated an empty value as left out");
                    }
                    return false;
                }
            }
            match property {
                Some(only) if node.pattern_properties.is_empty() => self.settle(&only.node, value, &path, repairs),
                _ => node.for_key(key).for_each(|node| self.settle(node, value, &path, repairs)),
            }
            true
        });
    }

    fn settle_union(&mut self, all: &[Node], value: &mut Json<'_>, path: &Path<'_>, repairs: &mut Repairs) {
        if let Narrowed::Branches(branches) = union::narrow(self.schema, all, value) {
            let is_container = matches!(value, Json::Array(_) | Json::Object(_));
            let meant = match branches[..] {
                [only] if is_container && union::likeliest(&branches, value).is_some() => Some(only),
                // A branch for any number takes it as it is written.
                _ if matches!(value, Json::Number(_)) => branches
                    .iter()
                    .copied()
                    .filter(|branch| self.accepts(branch, value))
                    .min_by_key(|branch| !branch.types.has(Types::NUMBER)),
                _ => branches.iter().copied().find(|branch| self.accepts(branch, value)),
            };
            if let Some(branch) = meant {
                return self.settle(branch, value, path, repairs);
            }
        }

        let (mut passing, mut failing) = (Vec::new(), Vec::new());
        for branch in all {
            self.descend(value.size(), |walk| {
                let (mut reading, mut made) = (value.clone(), Repairs::new(repairs.allowed, repairs.max_depth));
                walk.settle(branch, &mut reading, path, &mut made);
                let passes = walk.accepts(branch, &reading);
                if passes { &mut passing } else { &mut failing }.push((branch, reading, made));
                passes
            });
        }
        // A reading that only dropped nulls is no repair, and outranks any that is.
        let chosen = match passing.iter().position(|(_, _, made)| made.listed.is_empty()) {
            Some(index) => Some(passing.swap_remove(index)),
            None if passing.is_empty() && matches!(value, Json::Object(_)) => {
                // The call will be refused; this keeps what was repairable out of its problems.
                let branches: Vec<&Node> = failing.iter().map(|(branch, ..)| self.schema.resolve(branch)).collect();
                union::likeliest(&branches, value)
                    .map(|index| failing.swap_remove(index))
                    .filter(|(_, reading, _)| matches!(reading, Json::Object(_)))
            }
            None if passing.windows(2).all(|pair| pair[0].1 == pair[1].1) => passing.pop(),
            None => None,
        };
        if let Some((_, reading, made)) = chosen {
            *value = reading;
            repairs.absorb(made);
        }
    }
}

/// JSON Schema calls `5.0` an integer; serde does not.
fn write_as_integer(node: &Node, digits: &mut Cow<'_, str>, path: &Path<'_>, repairs: &mut Repairs) {
    if !node.types.has(Types::INTEGER) || (!digits.contains(['.', 'e', 'E']) && digits != "-0") {
        return;
    }
    match Num::parse(digits) {
        number if number.is_integer() && number.exceeds_a_double() => {
            let in_range = node.admits(super::constraint::Subject::Number(number));
            repairs.inexact.extend((in_range && repairs.inexact.len() < MAX_REPAIRS).then(|| path.render()));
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
        Json::String(text) => {
            decode(text.trim(), room).map(|inner| (inner, "read a string as the value written in it"))
        }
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
    if let Some((decoded, message)) = decoded.filter(|(decoded, _)| node.types.has(Types::of(decoded))) {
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
    if let Some(flag) = [true, false].into_iter().find(|flag| text.eq_ignore_ascii_case(&flag.to_string())) {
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
    let (Some(choices), Some(text)) = (node.choices(), value.as_str()) else { return };
    let choices = || choices.iter().filter_map(Value::as_str);
    if text.len() > 256 || choices().any(|choice| choice == text) {
        return;
    }
    // Separators count only between letters: "-1" is not "1", nor "a-" "a".
    let is_word = |text: &str| text.split(['_', '-', ' ']).all(|word| word.starts_with(char::is_alphabetic));
    let same = |choice: &&str| {
        choice.to_lowercase() == text.to_lowercase() || (is_word(text) && is_word(choice) && fold(choice) == fold(text))
    };
    if let [only] = choices().filter(same).collect::<Vec<_>>()[..] {
        *value = Json::String(only.to_owned().into());
        repairs.add(path, "corrected the spelling of a choice");
    }
}

fn respell_keys(node: &Node, entries: &mut [Entry<'_>], path: &Path<'_>, repairs: &mut Repairs) {
    let is_stray = |key: &str| {
        key.len() <= 128 && node.property(key).is_none() && node.for_key(key).all(|node| node.types == Types::NONE)
    };
    if node.properties.is_empty() || !entries.iter().any(|(key, _)| is_stray(key)) {
        return;
    }
    let sent: HashSet<usize> = entries.iter().filter_map(|(key, _)| node.position(key)).collect();
    let mut candidates: HashMap<String, (Vec<usize>, Vec<usize>)> = HashMap::new();
    for (index, property) in node.properties.iter().enumerate() {
        candidates.entry(fold(&property.name)).or_default().0.push(index);
    }
    for (index, (key, _)) in entries.iter().enumerate().filter(|(_, (key, _))| is_stray(key)) {
        candidates.get_mut(&fold(key)).into_iter().for_each(|(_, strays)| strays.push(index));
    }
    let mut pairs: Vec<(usize, usize)> = candidates
        .values()
        .filter_map(|(properties, strays)| match (&properties[..], &strays[..]) {
            // An open object allows the stray key, so it is only at fault if the right one is required.
            (&[property], &[stray])
                if !sent.contains(&property) && (node.is_closed() || node.properties[property].required) =>
            {
                Some((stray, property))
            }
            _ => None,
        })
        .collect();
    pairs.sort_unstable();
    for (stray, property) in pairs {
        let name = &node.properties[property].name;
        entries[stray].0 = name.clone().into();
        repairs.add(&path.property(name, false), "corrected the spelling of a key");
    }
}
