//! The same work at one size and at ten times that.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use tool_runtime::{Catalog, DynamicTool, catalog, tool};

use crate::{Group, Work, payloads};

/// Counts.
#[tool]
fn keyed(#[doc = "Labels."] labels: BTreeMap<String, u8>) -> usize {
    labels.len()
}

fn calling(catalog: &Catalog, name: &str, text: String, should_pass: bool) -> Work {
    let (session, name) = (catalog.bind(()).session(), name.to_owned());
    Box::new(move || session.call_blocking(&name, &text).is_ok() == should_pass)
}

fn catalog_of(count: usize) -> Catalog {
    let schema = json!({"type": "object", "properties": {"n": {"type": "integer"}}});
    let tool = |index: usize| {
        DynamicTool::new(
            format!("tool_{index:05}"),
            "A tool.",
            schema.clone(),
            |_, _| async { Ok("".into()) },
        )
    };
    Catalog::new().with_tools((0..count).map(tool)).unwrap()
}

/// Items, faults, keys and tools.
pub fn scaling() -> Vec<Group> {
    let catalog = catalog![payloads::large, keyed].unwrap();
    let keys = |count: usize| {
        (0..count)
            .map(|index| (format!("key{index:05}"), 1))
            .collect::<Value>()
    };
    let group = |name: &str, work: &dyn Fn(usize) -> Work| Group {
        name: name.to_owned(),
        members: vec![("1,000", work(1000)), ("10,000", work(10_000))],
    };
    vec![
        group("items", &|count| {
            calling(&catalog, "large", payloads::items(count, 3), true)
        }),
        group("items, by a bare from_str", &|count| {
            let text = payloads::items(count, 3);
            Box::new(move || serde_json::from_str::<payloads::Large>(&text).is_ok())
        }),
        group("faults", &|count| {
            calling(&catalog, "large", payloads::items(count, 999), false)
        }),
        group("map keys", &|count| {
            calling(
                &catalog,
                "keyed",
                json!({"labels": keys(count)}).to_string(),
                true,
            )
        }),
        group("unknown keys", &|count| {
            calling(&catalog, "keyed", keys(count).to_string(), false)
        }),
        group("tools: building", &|count| {
            Box::new(move || catalog_of(count).tools().len() == count)
        }),
        group("tools: one call", &|count| {
            calling(
                &catalog_of(count),
                &format!("tool_{:05}", count - 1),
                "{}".to_owned(),
                true,
            )
        }),
    ]
}
