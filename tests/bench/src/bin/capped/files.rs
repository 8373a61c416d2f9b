//! Catalog files. One that loads is also linted, compared with an edited copy and exported.

use serde_json::{Value, json};
use tool_runtime::provider::{Api, Provider, to_markdown, to_mcp};
use tool_runtime::tooling::{Lint, diff, load};

use crate::{Case, MIB, Work, fill, many, nest};

const LOADED: &str = "loaded";

fn file(text: String) -> Work {
    Box::new(move || match load(&text) {
        Err(error) => error.to_string(),
        Ok(loaded) => {
            let catalog = &loaded.catalog;
            let _ = Lint::new().run(catalog);
            let edited = load(&text.replace(
                r#""inputSchema":{""#,
                r#""inputSchema":{"deprecated":true,""#,
            ));
            let _ = edited.map(|edited| diff(catalog, &edited.catalog));
            to_mcp(catalog);
            to_markdown(catalog);
            for api in [Api::Anthropic, Api::OpenAiChat, Api::Ollama] {
                Provider::new(api).with_strict(true).export(catalog);
            }
            loaded
                .skipped
                .first()
                .map_or(LOADED.to_owned(), ToString::to_string)
        }
    })
}

fn tools(count: usize, schema: &Value) -> Work {
    let schema = schema.to_string();
    let all: Vec<String> = (0..count)
        .map(|n| format!(r#"{{"name":"t{n}","inputSchema":{schema}}}"#))
        .collect();
    file(format!("[{}]", all.join(",")))
}

fn parameter(schema: Value) -> Work {
    tools(1, &json!({"properties": {"p": schema}}))
}

fn default(value: &str) -> Work {
    file(format!(
        r#"[{{"name":"t","inputSchema":{{"default":[{value}]}}}}]"#
    ))
}

fn named(count: usize, one: impl Fn(usize) -> Value) -> Value {
    (0..count).map(|n| (format!("d{n}"), one(n))).collect()
}

fn to(index: usize) -> Value {
    json!({"$ref": format!("#/$defs/d{index}")})
}

/// A parameter that is the first of `count` definitions.
fn defined(count: usize, definition: impl Fn(usize) -> Value) -> Value {
    json!({"properties": {"p": to(0)}, "$defs": named(count, definition)})
}

/// `leaf`, two to the power of `levels` times.
fn doubling(levels: usize, leaf: Value) -> Value {
    defined(levels + 1, |n| {
        if n == levels {
            leaf.clone()
        } else {
            json!({"properties": {"a": to(n + 1), "b": to(n + 1)}})
        }
    })
}

fn roles(members: usize) -> Work {
    let names = many(members, |n| format!("t{n}"));
    let snapshot = json!({"version": 1, "roles": named(1000, |_| names.clone())});
    let tools = many(
        members,
        |n| json!({"name": names[n], "description": format!("Does thing {n} to the stock.")}),
    );
    file(json!({"tools": tools, "_meta": {"tool-runtime/snapshot": snapshot}}).to_string())
}

pub const CASES: &[Case] = &[
    ("file: 200 MiB", "16 MiB", || file("[".repeat(200 * MIB))),
    ("file: sixteen million levels", "values", || {
        file("[".repeat(16 * MIB))
    }),
    ("file: eight million values", "values", || {
        default(&fill(16 * MIB, |_| "0".into()))
    }),
    ("file: small objects within the limit", "nodes", || {
        default(&fill(2_450_000, |_| nest(100, r#"{"":"#, "0", "}")))
    }),
    ("file: nameless entries", "no `name`", || {
        file(format!("[{}]", fill(790_000, |_| "0".into())))
    }),
    ("file: 100,000 tools", LOADED, || tools(100_000, &json!({}))),
    ("file: a schema 100 levels deep", "nested", || {
        parameter((0..100).fold(json!({}), |inner, _| json!({"items": inner})))
    }),
    ("file: a reference to itself", "leads back", || {
        tools(1, &defined(1, to))
    }),
    ("file: a cycle of 50,000 references", "nodes", || {
        tools(1, &defined(50_000, |n| to((n + 1) % 50_000)))
    }),
    ("file: a cycle of 50,000 arrays", "nodes", || {
        tools(
            1,
            &defined(50_000, |n| json!({"items": to((n + 1) % 50_000)})),
        )
    }),
    (
        "file: 300 definitions that all use each other",
        "nodes",
        || tools(1, &defined(300, |_| json!({"prefixItems": many(300, to)}))),
    ),
    ("file: a recursive union of 1,000 branches", LOADED, || {
        tools(
            1,
            &defined(
                1,
                |_| json!({"anyOf": many(1000, |n| json!({"type": "array", "items": to(0), "minItems": n}))}),
            ),
        )
    }),
    ("file: references that double 20 times", "nodes", || {
        tools(1, &doubling(20, json!({})))
    }),
    ("file: 1,000 tools with such references", "nodes", || {
        tools(1000, &doubling(13, json!({})))
    }),
    ("file: 12 such tools, within the limit", LOADED, || {
        tools(12, &doubling(12, json!({})))
    }),
    ("file: a long description that multiplies", "nodes", || {
        tools(1, &doubling(12, json!({"description": "a".repeat(MIB)})))
    }),
    ("file: a long default that multiplies", "nodes", || {
        tools(
            50,
            &doubling(6, json!({"default": many(2000, |_| json!({"": {}}))})),
        )
    }),
    ("file: a long enum that multiplies", "nodes", || {
        tools(8, &doubling(6, json!({"enum": many(20_000, |n| n)})))
    }),
    ("file: a long reference that multiplies", "nodes", || {
        let name = "a".repeat(MIB);
        let mut schema = doubling(12, json!({"$ref": format!("#/$defs/{name}")}));
        schema["$defs"][name] = json!({});
        tools(1, &schema)
    }),
    ("file: a long keyword that multiplies", "nodes", || {
        tools(1, &doubling(12, json!({"type": many(400_000, |_| "null")})))
    }),
    ("file: a large pattern that multiplies", "nodes", || {
        tools(50, &doubling(12, json!({"pattern": r"\p{L}{50}"})))
    }),
    ("file: 2,000 patterns that are too large", "nodes", || {
        tools(2000, &json!({"pattern": r"\p{L}{5000}"}))
    }),
    ("file: a pattern of 8 MiB", "pattern", || {
        parameter(json!({"pattern": "a".repeat(8 * MIB)}))
    }),
    ("file: a pattern of many classes", "pattern", || {
        parameter(json!({"pattern": r"\p{L}".repeat(MIB)}))
    }),
    ("file: long paths to many findings", "nodes", || {
        let deep = |inner, _| json!({"properties": {"\u{10348}".repeat(64): inner}});
        tools(
            50,
            &(0..40).fold(json!({"properties": named(2000, |_| json!({}))}), deep),
        )
    }),
    ("file: a long name on many findings", "name", || {
        file(
            json!([{"name": "a".repeat(MIB), "inputSchema": {"properties": named(40_000, |_| json!({}))}}]).to_string(),
        )
    }),
    ("file: a description of 15 MiB", LOADED, || {
        file(
            json!([{"name": "t", "description": "Call get_it first. ".repeat(800_000)}])
                .to_string(),
        )
    }),
    ("file: 40,000 required parameters", LOADED, || {
        tools(
            1,
            &json!({"properties": named(40_000, |_| json!({})), "required": many(40_000, |n| format!("d{n}"))}),
        )
    }),
    ("file: 10,000 tagged branches", LOADED, || {
        let branch =
            |n| json!({"type": "object", "properties": {"tag": {"const": n}}, "required": ["tag"]});
        parameter(json!({"oneOf": many(10_000, branch)}))
    }),
    ("file: 200 branches of 1,000 choices", LOADED, || {
        parameter(json!({"oneOf": many(200, |n| json!({"enum": many(1000, |m| 1000 * n + m)}))}))
    }),
    (
        "file: 5,000 defaults that are slow to check",
        LOADED,
        || {
            let branch = |max: u8| json!({"type": "array", "items": to(0), "maxItems": max});
            let slow: Value = serde_json::from_str(&nest(25, "[", "0", "]")).unwrap();
            let properties = named(5000, |_| json!({"items": to(0), "default": slow}));
            tools(
                1,
                &json!({"properties": properties, "$defs": {"d0": {"anyOf": [branch(2), branch(3)]}}}),
            )
        },
    ),
    (
        "file: 5,000 small unions that are slow to compare",
        LOADED,
        || {
            tools(
                5000,
                &defined(
                    1,
                    |_| json!({"anyOf": many(3, |n| json!({"items": to(0), "prefixItems": [{"items": {"items": to(0)}}], "minItems": n}))}),
                ),
            )
        },
    ),
    ("file: 1,000 roles of 400 tools", "each role", || roles(400)),
    ("file: 1,000 roles of 70 tools", LOADED, || roles(70)),
    ("file: 50,000 prerequisites", "guards", || {
        let guards = json!({"requires": many(50_000, |n| json!({"tool": format!("t{n}")}))});
        file(json!([{"name": "t", "_meta": {"tool-runtime/guards": guards}}]).to_string())
    }),
];
