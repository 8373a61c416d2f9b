//! The JSON that the script takes and gives. Numbers travel as text, since Lua would round them.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::store::contents::{Contents, Mark};
use crate::store::error::{StoreError, StoreErrorKind};
use crate::store::scope::Time;
use crate::store::transaction::{Check, Effect, Parcel, Read, Stamp, Transaction};

pub(super) fn transact(transaction: &Transaction, time: Time) -> Value {
    let checks = transaction
        .checks
        .iter()
        .map(|check| check_json(check, time));
    json!({
        "operation": "transact",
        "spends": transaction.spends(),
        "checks": checks.collect::<Value>(),
        "effects": transaction.effects.iter().map(effect_json).collect::<Value>(),
        "reads": transaction.reads.iter().map(read_json).collect::<Value>(),
    })
}

pub(super) fn replace(seen: Stamp, new: &Contents) -> Value {
    let mut effects = Vec::new();
    for Mark { key, at } in &new.marks {
        effects.push(json!({"type": "mark", "key": key, "at": at.to_string()}));
    }
    for parcel in &new.parcels {
        effects.push(parcel_json("insert", parcel));
    }
    for (key, revision) in &new.uses.revisions {
        effects.push(json!({"type": "used", "key": key, "revision": revision.to_string()}));
    }
    for (key, amount) in &new.tallies {
        effects.push(json!({"type": "add", "key": key, "amount": amount.to_string()}));
    }
    json!({
        "operation": "replace",
        "seen": stamp_json(seen),
        "revision": new.stamp.revision.to_string(),
        "floor": new.uses.floor.to_string(),
        "is_as_imported": new.is_as_imported,
        "has_lapsed": new.has_lapsed,
        "effects": effects,
    })
}

fn check_json(check: &Check, time: Time) -> Value {
    match check {
        Check::Marked { key, within_ms } => {
            json!({"type": "marked", "key": key, "oldest": time.oldest(*within_ms).to_string()})
        }
        Check::Fits { key, amount, max } => {
            json!({"type": "fits", "key": key, "amount": amount.to_string(), "max": max.to_string()})
        }
        Check::Holds { key } => json!({"type": "holds", "key": key}),
    }
}

fn effect_json(effect: &Effect) -> Value {
    match effect {
        Effect::Mark { key, at, since } => {
            let mut mark = json!({"type": "mark", "key": key, "at": at.to_string()});
            if let Some(since) = since {
                mark["since"] = stamp_json(*since);
            }
            mark
        }
        Effect::UseUp { key } => json!({"type": "use_up", "key": key}),
        Effect::Add { key, amount } => {
            json!({"type": "add", "key": key, "amount": amount.to_string()})
        }
        Effect::Put(parcel) => parcel_json("put", parcel),
        Effect::Take { key } => json!({"type": "take", "key": key}),
    }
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
    }
}

fn stamp_json(stamp: Stamp) -> Value {
    json!({"life": stamp.life.to_string(), "revision": stamp.revision.to_string()})
}

/// How a transaction ended.
pub(super) enum Ending {
    Refused { check: usize },
    Committed { stamp: Stamp, values: Vec<String> },
}

/// Lua writes an empty list as an object, so the script leaves empty ones out.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Answer {
    refused: Option<usize>,
    life: String,
    revision: String,
    values: Vec<String>,
    /// Hashes and sorted sets come as Redis gives them: a name, its value, and so on.
    state: Vec<String>,
    marks: Vec<String>,
    parcels: Vec<String>,
    uses: Vec<String>,
}

pub(super) fn ending(answer: &str) -> Result<Ending, StoreError> {
    let answer: Answer = serde_json::from_str(answer).map_err(malformed)?;
    if let Some(check) = answer.refused {
        return Ok(Ending::Refused { check });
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
    let answer: Answer = serde_json::from_str(answer).map_err(malformed)?;
    let state: BTreeMap<&str, &str> = pairs(&answer.state).collect();
    let field = |name: &str| state.get(name).map_or(Ok(0), |text| number(text));

    let mut contents = Contents::default();
    contents.stamp.life = field("life")?;
    contents.stamp.revision = field("revision")?;
    contents.uses.floor = field("floor")?;
    contents.has_lapsed = state.contains_key("lapsed");
    contents.is_as_imported =
        state.contains_key("imported") && field("imported")? == contents.stamp.revision;
    for (key, at) in pairs(&answer.marks) {
        contents.marks.push(Mark {
            key: key.to_owned(),
            at: score(at)?,
        });
    }
    for (key, at) in pairs(&answer.parcels) {
        let Some(&value) = state.get(&*format!("pending:{key}")) else {
            continue;
        };
        // The first release wrote no tags.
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

fn number(text: &str) -> Result<u64, StoreError> {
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
