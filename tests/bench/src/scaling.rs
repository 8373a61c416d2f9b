//! The same work at one size and at ten times that.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use tool_runtime::{Catalog, DynamicTool, catalog, tool};

use crate::{Group, Member, Work, payloads};

/// Counts.
#[tool]
fn keyed(#[doc = "Labels."] labels: BTreeMap<String, u8>) -> usize {
    labels.len()
}

fn calling(catalog: &Catalog, name: &str, text: String, should_pass: bool) -> Work {
    let session = catalog.bind(()).session();
    let name = name.to_owned();
    Box::new(move || session.call_blocking(&name, &text).is_ok() == should_pass)
}

fn catalog_of(count: usize) -> Catalog {
    let schema = json!({"type": "object", "properties": {"n": {"type": "integer"}}});
    let tool = |index: usize| {
        let name = format!("tool_{index:05}");
        DynamicTool::new(name, "A tool.", schema.clone(), |_, _| async {
            Ok("".into())
        })
    };
    Catalog::new().with_tools((0..count).map(tool)).unwrap()
}

fn keys(count: usize) -> Value {
    (0..count)
        .map(|index| (format!("key{index:05}"), 1))
        .collect()
}

fn group(name: &str, work: impl Fn(usize) -> Work) -> Group {
    let small = Member {
        name: "1,000",
        work: work(1000),
    };
    let large = Member {
        name: "10,000",
        work: work(10_000),
    };
    Group {
        name: name.to_owned(),
        members: vec![small, large],
    }
}

/// Items, faults, keys and tools.
pub fn scaling() -> Vec<Group> {
    let catalog = catalog![payloads::large, keyed].unwrap();
    vec![
        group("items", |count| {
            calling(&catalog, "large", payloads::items(count, 3), true)
        }),
        group("items, by a bare from_str", |count| {
            let text = payloads::items(count, 3);
            Box::new(move || serde_json::from_str::<payloads::Large>(&text).is_ok())
        }),
        group("faults", |count| {
            calling(&catalog, "large", payloads::items(count, 999), false)
        }),
        group("map keys", |count| {
            let text = json!({"labels": keys(count)}).to_string();
            calling(&catalog, "keyed", text, true)
        }),
        group("unknown keys", |count| {
            calling(&catalog, "keyed", keys(count).to_string(), false)
        }),
        group("tools: building", |count| {
            Box::new(move || catalog_of(count).tools().len() == count)
        }),
        group("tools: one call", |count| {
            let last = format!("tool_{:05}", count - 1);
            calling(&catalog_of(count), &last, "{}".to_owned(), true)
        }),
    ]
}
