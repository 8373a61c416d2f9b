//! The JSON that the script takes and gives. Numbers travel as text, since Lua would round them.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::store::contents::Contents;
use crate::store::error::{StoreError, StoreErrorKind};
use crate::store::items::{Entry, Mark, Parcel, Stamp};
use crate::store::scope::Time;
use crate::store::transaction::{Check, Effect, Place, Read, Transaction};
use crate::store::verdict::Failure;

pub(super) fn transact(transaction: &Transaction, time: Time) -> Value {
    let checks = transaction
        .checks
        .iter()
        .map(|check| check_json(check, time));
    json!({
        "operation": "transact",
        "spends": transaction.spends(),
        "adds_data": transaction.adds_data(),
        "checks": checks.collect::<Value>(),
        "effects": transaction.effects.iter().map(effect_json).collect::<Value>(),
        "reads": transaction.reads.iter().map(read_json).collect::<Value>(),
    })
}

/// About how many items or aliases one run of the script writes for a `replace`.
const STEP: usize = 2000;

/// The operations that replace a scope. All but the last, which is `operation`, write to a draft.
pub(super) fn replace(operation: &str, seen: Stamp, new: &Contents) -> Vec<Value> {
    let mut operations = Vec::new();
    let mut effects = Vec::new();
    let mut items = 0;
    for effect in effects_that_build(new) {
        let aliases = effect["aliases"].as_str().unwrap_or_default();
        items += 1 + aliases.split_whitespace().count();
        effects.push(effect);
        if items >= STEP {
            operations.push(json!({
                "operation": "draft",
                "adds_data": true,
                "steps_before": operations.len(),
                "effects": std::mem::take(&mut effects),
            }));
            items = 0;
        }
    }
    let mut last = json!({
        "operation": operation,
        "adds_data": true,
        "seen": stamp_json(seen),
        "revision": new.stamp.revision.to_string(),
        "floor": new.uses.floor.to_string(),
        "is_as_imported": new.is_as_imported,
        "has_lapsed": new.has_lapsed,
        "effects": effects,
    });
    if !operations.is_empty() {
        last["steps_before"] = operations.len().into();
    }
    operations.push(last);
    operations
}

fn effects_that_build(new: &Contents) -> Vec<Value> {
    let mut effects = Vec::new();
    for mark in &new.marks {
        effects.push(mark_json(mark));
    }
    for parcel in &new.parcels {
        effects.push(parcel_json("insert", parcel));
    }
    for (key, revision) in &new.uses.revisions {
        effects.push(json!({"type": "used", "key": key, "revision": revision.to_string()}));
    }
    for (key, amount) in &new.tallies {
        effects.push(json!({"type": "total", "key": key, "amount": amount.to_string()}));
    }
    for entry in &new.timed {
        effects.push(entry_json("add", Place::Own, entry));
    }
    for (key, value) in &new.notes {
        effects.push(json!({"type": "note", "key": key, "value": value}));
    }
    effects
}

fn check_json(check: &Check, time: Time) -> Value {
    match check {
        Check::Marked {
            any_of,
            within_ms,
            resets,
        } => json!({
            "type": "marked",
            "any_of": any_of,
            "resets": resets,
            "oldest": time.oldest(*within_ms).to_string(),
        }),
        Check::Fits(fits) => json!({
            "type": "fits",
            "of_caller": fits.place == Place::Caller,
            "key": fits.key,
            "is_timed": fits.is_timed,
            "amount": fits.amount.to_string(),
            "members": fits.members,
            "max": fits.max.to_string(),
        }),
        Check::Holds { key } => json!({"type": "holds", "key": key}),
    }
}

fn effect_json(effect: &Effect) -> Value {
    match effect {
        Effect::Mark { mark, since } => {
            let mut mark = mark_json(mark);
            if let Some(since) = since {
                mark["since"] = stamp_json(*since);
            }
            mark
        }
        Effect::UseUp { key } => json!({"type": "use_up", "key": key}),
        Effect::Withdraw { keys } => json!({"type": "withdraw", "keys": keys}),
        Effect::Narrow { key, aliases } => {
            json!({"type": "narrow", "key": key, "aliases": aliases})
        }
        Effect::Reset { key } => json!({"type": "reset", "key": key}),
        Effect::Add(place, entry) => entry_json("add", *place, entry),
        Effect::Subtract(place, entry) => entry_json("subtract", *place, entry),
        Effect::Put(parcel) => parcel_json("put", parcel),
        Effect::Take { key } => json!({"type": "take", "key": key}),
        Effect::Note { key, value } => json!({"type": "note", "key": key, "value": value}),
    }
}

fn mark_json(mark: &Mark) -> Value {
    json!({
        "type": "mark",
        "key": mark.key,
        "at": mark.at.to_string(),
        "aliases": mark.aliases.join(" "),
        "began": mark.began.to_string(),
    })
}

fn entry_json(effect: &str, place: Place, entry: &Entry) -> Value {
    json!({"type": effect, "of_caller": place == Place::Caller, "entry": entry_text(entry)})
}

/// The text sorts as the entry does. No key holds a bar, and a time of 0 stands for none.
fn entry_text(entry: &Entry) -> String {
    let Entry {
        key, call, amount, ..
    } = entry;
    let until = entry.until.unwrap_or(0);
    let member = entry.member.as_deref().unwrap_or_default();
    format!("{key}|{until:020}|{call}|{member}|{amount}")
}

fn parse_entry(text: &str) -> Result<Entry, StoreError> {
    let parts: Vec<&str> = text.split('|').collect();
    let [key, until, call, member, amount] = parts[..] else {
        return Err(StoreError::new(
            StoreErrorKind::Malformed,
            "a timed entry cannot be read",
        ));
    };
    Ok(Entry {
        key: key.to_owned(),
        until: Some(number(until)?),
        call: call.to_owned(),
        member: (!member.is_empty()).then(|| member.to_owned()),
        amount: number(amount)?,
    })
}

fn parcel_json(effect: &str, parcel: &Parcel) -> Value {
    let Parcel {
        key,
        tag,
        at,
        value,
    } = parcel;
    json!({"type": effect, "key": key, "tag": tag, "at": at.to_string(), "value": value})
}

fn read_json(read: &Read) -> Value {
    match read {
        Read::Parcel { key } => json!({"type": "parcel", "key": key}),
        Read::Tagged { tag } => json!({"type": "tagged", "tag": tag}),
        Read::Parcels => json!({"type": "parcels"}),
        Read::Note { key } => json!({"type": "note", "key": key}),
    }
}

fn stamp_json(stamp: Stamp) -> Value {
    json!({"life": stamp.life.to_string(), "revision": stamp.revision.to_string()})
}

/// How a transaction ended.
pub(super) enum Ending {
    Refused(Vec<Failure>),
    Committed { stamp: Stamp, values: Vec<String> },
}

/// Lua writes an empty list as an object, so the script leaves empty ones out.
#[derive(Default, Deserialize)]
#[serde(default)]
struct ScriptAnswer {
    refused: Vec<Refused>,
    is_full: bool,
    life: String,
    revision: String,
    values: Vec<String>,
    /// Hashes and sorted sets come as Redis gives them: a name, its value, and so on.
    state: Vec<String>,
    marks: Vec<String>,
    parcels: Vec<String>,
    uses: Vec<String>,
    aliases: Vec<String>,
    timeline: Vec<String>,
}

#[derive(Deserialize)]
struct Refused {
    check: usize,
    total: Option<String>,
    fits_at: Option<String>,
}

pub(super) fn ending(answer: &str) -> Result<Ending, StoreError> {
    let answer: ScriptAnswer = serde_json::from_str(answer).map_err(malformed)?;
    if answer.is_full {
        return Err(StoreError::no_room_for_restrictions());
    }
    let mut failures = Vec::new();
    for Refused {
        check,
        total,
        fits_at,
    } in answer.refused
    {
        failures.push(Failure {
            check,
            total: total.as_deref().map_or(Ok(0), number)?,
            fits_at: fits_at.as_deref().map(number).transpose()?,
        });
    }
    if !failures.is_empty() {
        return Ok(Ending::Refused(failures));
    }
    let stamp = Stamp {
        life: number(&answer.life)?,
        revision: number(&answer.revision)?,
    };
    Ok(Ending::Committed {
        stamp,
        values: answer.values,
    })
}

pub(super) fn contents(answer: &str) -> Result<Contents, StoreError> {
    let answer: ScriptAnswer = serde_json::from_str(answer).map_err(malformed)?;
    let state: BTreeMap<&str, &str> = pairs(&answer.state).collect();
    let field = |name: &str| state.get(name).map_or(Ok(0), |text| number(text));

    let mut contents = Contents::default();
    contents.stamp.life = field("life")?;
    contents.stamp.revision = field("revision")?;
    contents.uses.floor = field("floor")?;
    contents.has_lapsed = state.contains_key("lapsed");
    contents.is_as_imported =
        state.contains_key("imported") && field("imported")? == contents.stamp.revision;
    let aliases: BTreeMap<&str, &str> = pairs(&answer.aliases).collect();
    for (key, at) in pairs(&answer.marks) {
        let mut mark = Mark::new(key.to_owned(), score(at)?);
        if let Some((began, aliases)) = aliases.get(key).and_then(|text| text.split_once(' ')) {
            mark.began = number(began)?;
            mark.aliases = aliases.split_whitespace().map(str::to_owned).collect();
        }
        contents.marks.push(mark);
    }
    for entry in &answer.timeline {
        contents.timed.insert(parse_entry(entry)?);
    }
    for (key, at) in pairs(&answer.parcels) {
        let Some(&value) = state.get(&*format!("pending:{key}")) else {
            continue;
        };
        // A parcel of format 1 has no tag.
        let tag = state.get(&*format!("tag:{key}")).unwrap_or(&key);
        contents.parcels.push(Parcel {
            key: key.to_owned(),
            tag: (*tag).to_owned(),
            at: score(at)?,
            value: value.to_owned(),
        });
    }
    for (key, revision) in pairs(&answer.uses) {
        contents
            .uses
            .revisions
            .insert(key.to_owned(), score(revision)?);
    }
    for (name, value) in &state {
        if let Some(key) = name.strip_prefix("count:") {
            contents.tallies.insert(key.to_owned(), number(value)?);
        } else if let Some(key) = name.strip_prefix("note:") {
            contents.notes.insert(key.to_owned(), (*value).to_owned());
        }
    }
    Ok(contents)
}

fn pairs(flat: &[String]) -> impl Iterator<Item = (&str, &str)> {
    let (pairs, _) = flat.as_chunks();
    pairs
        .iter()
        .map(|[name, value]| (name.as_str(), value.as_str()))
}

pub(super) fn number(text: &str) -> Result<u64, StoreError> {
    text.parse().map_err(malformed)
}

/// Redis keeps a score as a float.
fn score(text: &str) -> Result<u64, StoreError> {
    let score: f64 = text.parse().map_err(malformed)?;
    Ok(score as u64)
}

fn malformed(error: impl std::error::Error + Send + Sync + 'static) -> StoreError {
    StoreError::from_source(StoreErrorKind::Malformed, error)
}
