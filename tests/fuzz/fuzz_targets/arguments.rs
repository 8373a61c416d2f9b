//! No text panics the argument reader, its two paths agree, and what a body gets satisfies the
//! schema.
#![no_main]

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tool_runtime::{__private, Dispatcher, catalog, tool};

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(tag = "kind")]
enum Shape {
    Dot,
    Group { parts: Vec<Shape> },
    Line { length: std::num::NonZeroI8 },
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Tree {
    #[schemars(length(min = 2))]
    name: String,
    weight: (i8, f32),
    children: Vec<Option<Tree>>,
}

/// Gives back its arguments.
#[tool]
#[allow(clippy::too_many_arguments)]
fn echo(
    #[doc = "A."]
    #[arg(range(min = 1, max = 5))]
    n: Option<u8>,
    #[doc = "B."]
    #[arg(length(max = 3), pattern("^[a-z]*$"))]
    text: Option<String>,
    #[doc = "C."]
    #[arg(inner(range(max = 1.5)))]
    list: Option<Vec<f64>>,
    #[doc = "D."] set: Option<BTreeSet<i64>>,
    #[doc = "E."] map: Option<BTreeMap<String, Value>>,
    #[doc = "F."] shape: Option<Shape>,
    #[doc = "G."]
    #[arg(format = "date-time")]
    at: Option<String>,
    #[doc = "H."] tree: Option<Tree>,
) -> Value {
    let mut all = serde_json::json!({
        "n": n,
        "text": text,
        "list": list,
        "set": set,
        "map": map,
        "shape": shape,
        "at": at,
        "tree": tree,
    });
    all.as_object_mut()
        .unwrap()
        .retain(|_, value| !value.is_null());
    all
}

static FAST: LazyLock<Dispatcher> = LazyLock::new(|| catalog![echo].unwrap().bind(()));
static FULL: LazyLock<Dispatcher> = LazyLock::new(|| __private::on_the_full_path(FAST.clone()));

libfuzzer_sys::fuzz_target!(|text: &str| {
    let outcome = FAST.session().call_blocking("echo", text);
    let by_full = FULL.session().call_blocking("echo", text);
    assert_eq!(outcome.to_text(), by_full.to_text());
    assert_eq!(outcome.repairs(), by_full.repairs());

    let schema = FAST.tools().next().unwrap().input_schema();
    match outcome.output() {
        Some(output) => assert_eq!(schema.problems(&output.to_json()), []),
        None => assert_ne!(outcome.code(), "internal_error"),
    }
});
