//! Reads what earlier releases stored in a shape that this release no longer writes.
//!
//! A field that an earlier release did not write at all needs no reader here. It is optional where
//! it is declared, as a pending call's `complete` and a saved session's `origin` are.

use serde::{Deserialize, Deserializer};
#[cfg(feature = "tooling")]
use serde_json::{Map, Value, json};
use tool_syntax::format::is_uuid;

use super::items::Mark;
use crate::json::Json;
use crate::util::token::digest;

/// Reads the lookups of a saved session, where a lookup may be just a key and a time.
pub(crate) fn lookups<'de, D: Deserializer<'de>>(saved: D) -> Result<Vec<Mark>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum SavedLookup {
        KeyAndTime(String, u64),
        Whole(Mark),
    }

    let mut marks = Vec::new();
    for lookup in Vec::deserialize(saved)? {
        marks.push(match lookup {
            SavedLookup::KeyAndTime(key, at) => Mark::new(key, at),
            SavedLookup::Whole(mark) => mark,
        });
    }
    Ok(marks)
}

/// The guards that a pending call waits for, if it names none.
pub(crate) fn asked_by() -> Vec<String> {
    vec!["approval".to_owned()]
}

/// The tally in which release 0.1.0 counted a tool's `max_calls`.
pub(crate) fn max_calls_tally(tool: &str) -> String {
    tool.to_owned()
}

/// The tally in which release 0.1.0 counted for a limit. `subject` starts with the limit's measure,
/// and `values` are those of its `per`.
pub(crate) fn limit_tally(subject: &[String], within_ms: Option<u64>, values: &[&str]) -> String {
    let window = within_ms.unwrap_or(0).to_string();
    let mut parts: Vec<&str> = subject.iter().map(String::as_str).collect();
    parts.insert(parts.len().min(1), &window);
    parts.extend(values);
    format!("limit:{}", digest(parts))
}

/// The tally in which release 0.1.0 counted the starts that a `not_after` watches.
pub(crate) fn start_tally(within_ms: Option<u64>, start_key: &str) -> String {
    format!("started:{}:{start_key}", within_ms.unwrap_or(0))
}

/// Whether a tally or a use may be one that release 0.1.0 kept for a restriction or a reset. The
/// tally of a `max_calls` is a tool's name, which has no colon.
pub(crate) fn may_be_an_old_key(key: &str) -> bool {
    key.split_once(':')
        .is_none_or(|(kind, _)| matches!(kind, "limit" | "started" | "reset"))
}

/// A value as it went into those tallies' keys: with no null members, and UUIDs in lower case.
pub(crate) fn folded<'a>(value: &Json<'a>) -> Json<'a> {
    match value {
        Json::String(text) if text.len() == 36 && is_uuid(text) => {
            Json::String(text.to_ascii_lowercase().into())
        }
        Json::Array(items) => Json::Array(items.iter().map(folded).collect()),
        Json::Object(entries) => {
            let kept = entries.iter().filter(|(_, member)| *member != Json::Null);
            Json::Object(
                kept.map(|(key, member)| (key.clone(), folded(member)))
                    .collect(),
            )
        }
        other => other.clone(),
    }
}

/// The note under which release 0.1.0 kept a fact, whichever catalog recorded it.
pub(crate) fn fact_key(name: &str, key: &str) -> String {
    digest([name, key])
}

/// The id of the pending call that an MCP request state of format 1 stands for. Such a state is a
/// random text, and the call was kept under a digest of that text and the request.
#[cfg(feature = "mcp")]
pub(crate) fn pending_id(state: &str, tool: &str, canonical_arguments: &str) -> String {
    digest([state, tool, canonical_arguments])
}

/// Rewrites the guards of one tool of a catalog file in today's shape.
#[cfg(feature = "tooling")]
pub(crate) fn upgrade_guards(guards: &mut Map<String, Value>) -> serde_json::Result<()> {
    if let Some(max_calls) = guards.shift_remove("max_calls")
        && let Some(max) = Option::<u32>::deserialize(max_calls)?
        && let Value::Array(limits) = guards.entry("limits").or_insert(json!([]))
    {
        limits.push(json!({"of": "calls", "max": max}));
    }
    if let Some(Value::Array(prerequisites)) = guards.get_mut("requires") {
        for prerequisite in prerequisites.iter_mut().filter_map(Value::as_object_mut) {
            upgrade_prerequisite(prerequisite)?;
        }
    }
    Ok(())
}

/// A prerequisite with one lookup had its `tool` at the top, and a map of names as its `keys`.
#[cfg(feature = "tooling")]
fn upgrade_prerequisite(prerequisite: &mut Map<String, Value>) -> serde_json::Result<()> {
    let Some(tool) = prerequisite.shift_remove("tool") else {
        return Ok(());
    };
    let names = prerequisite.shift_remove("keys").unwrap_or(json!({}));
    let mut keys = Vec::new();
    for (theirs, mine) in std::collections::BTreeMap::<String, String>::deserialize(names)? {
        // In quotes, a name with a dot is still one name and not a path.
        keys.push(json!({"theirs": json!(theirs).to_string(), "mine": json!(mine).to_string()}));
    }
    if let Value::Array(lookups) = prerequisite.entry("any_of").or_insert(json!([])) {
        lookups.push(json!({"tool": tool, "keys": keys}));
    }
    Ok(())
}
