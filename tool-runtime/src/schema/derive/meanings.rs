//! Finds the paths and socket addresses in a parameter's type.
//!
//! schemars describes both as plain strings. So the type is offered a wrong value in the place of
//! each string, and serde's complaint says what was expected there.

use serde_json::{Value, json};

use super::probe::Offer;
use crate::schema::meaning::Meaning;
use crate::schema::parse::MEANING;

/// Marks `schema`, which is what schemars wrote for one place, if that is such a string.
pub(in crate::schema) fn mark_a_string(schema: &mut Value, offer: Offer<'_>) {
    if is_a_plain_string(schema)
        && let Some(meaning) = offer(true.into()).as_deref().and_then(expected)
    {
        schema[MEANING] = json!(meaning);
    }
}

fn expected(complaint: &str) -> Option<Meaning> {
    let (_, expected) = complaint.split_once(", expected ")?;
    if expected.starts_with("path string") {
        return Some(Meaning::Path);
    }
    let is_a_socket = expected.contains("socket address");
    is_a_socket.then_some(Meaning::SocketAddress)
}

fn may_be_a_string(schema: &Value) -> bool {
    schema["type"] == "string" || schema["type"] == json!(["string", "null"])
}

fn is_a_plain_string(schema: &Value) -> bool {
    let says_more = |keyword: &&str| schema.get(keyword).is_some();
    may_be_a_string(schema) && !["format", "enum", "const"].iter().any(says_more)
}
