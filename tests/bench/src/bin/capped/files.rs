//! Catalog files. One that loads is also linted, compared with an edited copy and exported.

use serde_json::{Value, json};
use tool_runtime::provider::{Api, Provider, to_markdown, to_mcp};
use tool_runtime::tooling::{Lint, diff, load};

use crate::{Case, MIB, Work, fill, many, nest};

const LOADED: &str = "loaded";

fn file(text: String) -> Work {
    Box::new(move || answer(&text))
}

/// Why the file or its first skipped tool was refused, or [`LOADED`].
fn answer(text: &str) -> String {
    let loaded = match load(text) {
        Ok(loaded) => loaded,
        Err(error) => return error.to_string(),
    };
    let catalog = &loaded.catalog;
    let _ = Lint::new().run(catalog);
    // Every schema is edited, so that `diff` cannot pass over any as equal.
    let edited = load(&text.replace(
        r#""inputSchema":{""#,
        r#""inputSchema":{"deprecated":true,""#,
    ));
    if let Ok(edited) = edited {
        let _ = diff(catalog, &edited.catalog);
    }
    to_mcp(catalog);
    to_markdown(catalog);
    for api in [Api::Anthropic, Api::OpenAiChat, Api::Ollama] {
        Provider::new(api).with_strict(true).export(catalog);
    }
    match loaded.skipped.first() {
        Some(error) => error.to_string(),
        None => LOADED.to_owned(),
    }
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
    Case {
        name: "file: 200 MiB",
        expected: "16 MiB",
        prepare: || file("[".repeat(200 * MIB)),
    },
    Case {
        name: "file: sixteen million levels",
        expected: "values",
        prepare: || file("[".repeat(16 * MIB)),
    },
    Case {
        name: "file: eight million values",
        expected: "values",
        prepare: || default(&fill(16 * MIB, |_| "0".into())),
    },
    Case {
        name: "file: small objects within the limit",
        expected: "nodes",
        prepare: || default(&fill(2_450_000, |_| nest(100, r#"{"":"#, "0", "}"))),
    },
    Case {
        name: "file: nameless entries",
        expected: "no `name`",
        prepare: || file(format!("[{}]", fill(790_000, |_| "0".into()))),
    },
    Case {
        name: "file: 100,000 tools",
        expected: LOADED,
        prepare: || tools(100_000, &json!({})),
    },
    Case {
        name: "file: a schema 100 levels deep",
        expected: "nested",
        prepare: || {
            let mut schema = json!({});
            for _ in 0..100 {
                schema = json!({"items": schema});
            }
            parameter(schema)
        },
    },
    Case {
        name: "file: a reference to itself",
        expected: "leads back",
        prepare: || tools(1, &defined(1, to)),
    },
    Case {
        name: "file: a cycle of 50,000 references",
        expected: "nodes",
        prepare: || tools(1, &defined(50_000, |n| to((n + 1) % 50_000))),
    },
    Case {
        name: "file: a cycle of 50,000 arrays",
        expected: "nodes",
        prepare: || {
            tools(
                1,
                &defined(50_000, |n| json!({"items": to((n + 1) % 50_000)})),
            )
        },
    },
    Case {
        name: "file: 300 definitions that all use each other",
        expected: "nodes",
        prepare: || tools(1, &defined(300, |_| json!({"prefixItems": many(300, to)}))),
    },
    Case {
        name: "file: a recursive union of 1,000 branches",
        expected: LOADED,
        prepare: || {
            let branch = |n| json!({"type": "array", "items": to(0), "minItems": n});
            tools(1, &defined(1, |_| json!({"anyOf": many(1000, branch)})))
        },
    },
    Case {
        name: "file: references that double 20 times",
        expected: "nodes",
        prepare: || tools(1, &doubling(20, json!({}))),
    },
    Case {
        name: "file: 1,000 tools with such references",
        expected: "nodes",
        prepare: || tools(1000, &doubling(13, json!({}))),
    },
    Case {
        name: "file: 12 such tools, within the limit",
        expected: LOADED,
        prepare: || tools(12, &doubling(12, json!({}))),
    },
    Case {
        name: "file: a long description that multiplies",
        expected: "nodes",
        prepare: || tools(1, &doubling(12, json!({"description": "a".repeat(MIB)}))),
    },
    Case {
        name: "file: a long default that multiplies",
        expected: "nodes",
        prepare: || {
            tools(
                50,
                &doubling(6, json!({"default": many(2000, |_| json!({"": {}}))})),
            )
        },
    },
    Case {
        name: "file: a long enum that multiplies",
        expected: "nodes",
        prepare: || tools(8, &doubling(6, json!({"enum": many(20_000, |n| n)}))),
    },
    Case {
        name: "file: a long reference that multiplies",
        expected: "nodes",
        prepare: || {
            let name = "a".repeat(MIB);
            let mut schema = doubling(12, json!({"$ref": format!("#/$defs/{name}")}));
            schema["$defs"][name] = json!({});
            tools(1, &schema)
        },
    },
    Case {
        name: "file: a long keyword that multiplies",
        expected: "nodes",
        prepare: || tools(1, &doubling(12, json!({"type": many(400_000, |_| "null")}))),
    },
    Case {
        name: "file: a large pattern that multiplies",
        expected: "nodes",
        prepare: || tools(50, &doubling(12, json!({"pattern": r"\p{L}{50}"}))),
    },
    Case {
        name: "file: 2,000 patterns that are too large",
        expected: "nodes",
        prepare: || tools(2000, &json!({"pattern": r"\p{L}{5000}"})),
    },
    Case {
        name: "file: a look-ahead that multiplies",
        expected: "nodes",
        prepare: || tools(50, &doubling(12, json!({"pattern": r"(?=a)\p{L}{50}"}))),
    },
    Case {
        name: "file: conditions that each need every definition",
        expected: "nodes",
        prepare: || {
            let link = |n: usize| json!({"items": {"if": to((n + 1) % 20), "then": to(0)}});
            tools(3000, &defined(20, link))
        },
    },
    Case {
        name: "file: a pattern of 8 MiB",
        expected: "pattern",
        prepare: || parameter(json!({"pattern": "a".repeat(8 * MIB)})),
    },
    Case {
        name: "file: a pattern of many classes",
        expected: "pattern",
        prepare: || parameter(json!({"pattern": r"\p{L}".repeat(MIB)})),
    },
    Case {
        name: "file: long paths to many findings",
        expected: "nodes",
        prepare: || {
            let mut schema = json!({"properties": named(2000, |_| json!({}))});
            for _ in 0..40 {
                schema = json!({"properties": {"\u{10348}".repeat(64): schema}});
            }
            tools(50, &schema)
        },
    },
    Case {
        name: "file: a long name on many findings",
        expected: "name",
        prepare: || {
            let schema = json!({"properties": named(40_000, |_| json!({}))});
            file(json!([{"name": "a".repeat(MIB), "inputSchema": schema}]).to_string())
        },
    },
    Case {
        name: "file: a description of 15 MiB",
        expected: LOADED,
        prepare: || {
            let description = "Call get_it first. ".repeat(800_000);
            file(json!([{"name": "t", "description": description}]).to_string())
        },
    },
    Case {
        name: "file: 40,000 required parameters",
        expected: LOADED,
        prepare: || {
            let properties = named(40_000, |_| json!({}));
            let required = many(40_000, |n| format!("d{n}"));
            tools(1, &json!({"properties": properties, "required": required}))
        },
    },
    Case {
        name: "file: 10,000 tagged branches",
        expected: LOADED,
        prepare: || {
            let branch = |n| {
                let properties = json!({"tag": {"const": n}});
                json!({"type": "object", "properties": properties, "required": ["tag"]})
            };
            parameter(json!({"oneOf": many(10_000, branch)}))
        },
    },
    Case {
        name: "file: 200 branches of 1,000 choices",
        expected: LOADED,
        prepare: || {
            let branch = |n: usize| json!({"enum": many(1000, |m| 1000 * n + m)});
            parameter(json!({"oneOf": many(200, branch)}))
        },
    },
    Case {
        name: "file: 5,000 defaults that are slow to check",
        expected: LOADED,
        prepare: || {
            let branch = |max: u8| json!({"type": "array", "items": to(0), "maxItems": max});
            let slow: Value = serde_json::from_str(&nest(25, "[", "0", "]")).unwrap();
            let properties = named(5000, |_| json!({"items": to(0), "default": slow}));
            let definitions = json!({"d0": {"anyOf": [branch(2), branch(3)]}});
            tools(1, &json!({"properties": properties, "$defs": definitions}))
        },
    },
    Case {
        name: "file: 5,000 small unions that are slow to compare",
        expected: LOADED,
        prepare: || {
            let first = json!({"items": {"items": to(0)}});
            let branch = |n| json!({"items": to(0), "prefixItems": [first], "minItems": n});
            tools(5000, &defined(1, |_| json!({"anyOf": many(3, branch)})))
        },
    },
    Case {
        name: "file: 1,000 roles of 400 tools",
        expected: "each role",
        prepare: || roles(400),
    },
    Case {
        name: "file: 1,000 roles of 70 tools",
        expected: LOADED,
        prepare: || roles(70),
    },
    Case {
        name: "file: 50,000 prerequisites",
        expected: "guards",
        prepare: || {
            let guards = json!({"requires": many(50_000, |n| json!({"tool": format!("t{n}")}))});
            file(json!([{"name": "t", "_meta": {"tool-runtime/guards": guards}}]).to_string())
        },
    },
];
