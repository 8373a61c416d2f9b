//! Calls of up to the default limit of 4 MiB, and one far beyond it.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use tool_runtime::tooling::{Checker, load};
use tool_runtime::{Catalog, DynamicTool, catalog, tool};

use crate::{Case, MIB, Work, fill, many, nest};

const TOO_LARGE: &str = "arguments_too_large";
const INVALID: &str = "invalid_arguments";

/// Takes anything that is small.
#[tool]
fn typed(
    #[doc = "Numbers."] list: Option<Vec<u8>>,
    #[doc = "Labels."] map: Option<BTreeMap<String, bool>>,
    #[doc = "Anything."] any: Option<Value>,
    #[doc = "A number."] n: Option<u8>,
    #[doc = "A code."]
    #[arg(pattern("^(a+)+$"), length(max = 9))]
    code: Option<String>,
) -> bool {
    list.is_some() || map.is_some() || any.is_some() || n.is_some() || code.is_some()
}

fn call(catalog: Catalog, text: String) -> Work {
    let session = catalog.bind(()).with_audit(std::io::sink()).session();
    Box::new(move || session.call_blocking("typed", &text).to_text())
}

fn send(text: String) -> Work {
    call(catalog![typed].unwrap(), text)
}

/// Sends `value` for a parameter whose schema is `schema`, which is also `#/$defs/it`.
fn against(schema: Value, value: String) -> Work {
    let schema = json!({"type": "object", "properties": {"p": {"$ref": "#/$defs/it"}}, "$defs": {"it": schema}});
    let tool = DynamicTool::new("typed", "A tool.", schema, |_, _| async {
        Ok("It ran.".into())
    });
    call(
        Catalog::new().with_tool(tool).unwrap(),
        format!(r#"{{"p":{value}}}"#),
    )
}

fn array(item: &str) -> String {
    format!("[{}]", fill(4 * MIB, |_| item.to_owned()))
}

fn keys(value: &str) -> String {
    format!("{{{}}}", fill(4 * MIB, |n| format!(r#""k{n}":{value}"#)))
}

fn each(schema: Value, item: &str) -> Work {
    against(json!({"items": schema}), array(item))
}

fn named(count: usize, name: impl Fn(usize) -> String) -> Value {
    (0..count).map(|n| (name(n), json!({}))).collect()
}

/// A string of noughts and ones with no short period.
fn bits(length: usize) -> String {
    let words = (0..length as u64 / 64)
        .map(|n| format!("{:064b}", (n * n).wrapping_mul(0x9e37_79b9_7f4a_7c15)));
    json!(words.collect::<String>()).to_string()
}

/// One line of a calls file, of up to 32 MiB.
fn line(key: &str, item: &str) -> Work {
    let line = format!(
        r#"{{"name":"t","arguments":[],"{key}":[{}]}}"#,
        fill(32 * MIB, |_| item.to_owned())
    );
    let mut checker = Checker::new(&load(r#"[{"name":"t"}]"#).unwrap().catalog);
    Box::new(move || {
        checker
            .check(&line)
            .map_or_else(|error| error.to_string(), |outcome| outcome.to_text())
    })
}

pub const CASES: &[Case] = &[
    ("call: 200 MiB", TOO_LARGE, || send("[".repeat(200 * MIB))),
    ("call: four million levels", TOO_LARGE, || {
        send("[".repeat(4 * MIB))
    }),
    ("call: wide at the deepest level", INVALID, || {
        send(format!(r#"{{"n":{}}}"#, nest(62, "[", &array("0"), "]")))
    }),
    ("call: only commas", "invalid_json", || {
        send(format!("{{{}}}", ",".repeat(4 * MIB - 2)))
    }),
    ("call: cut short", "truncated_arguments", || {
        send(format!(r#"{{"any":[{}"#, array("[]")))
    }),
    ("call: two million objects in a row", "invalid_json", || {
        send("{}".repeat(2 * MIB - 4) + r#"{"n":1}"#)
    }),
    ("call: encoded 18 times", INVALID, || {
        send((0..18).fold(r#"{"n":[]}"#.into(), |text, _| json!(text).to_string()))
    }),
    ("call: a million wrong items", INVALID, || {
        send(format!(r#"{{"list":{}}}"#, array("[0]")))
    }),
    ("call: a million repairs and a fault", INVALID, || {
        send(format!(r#"{{"list":{},"n":-1}}"#, array(r#""1""#)))
    }),
    ("call: unknown keys", INVALID, || send(keys("0"))),
    ("call: wrong values in a map", INVALID, || {
        send(format!(r#"{{"map":{}}}"#, keys("0")))
    }),
    ("call: one key repeated", INVALID, || {
        send(format!("{{{}}}", fill(4 * MIB, |_| r#""N":1"#.into())))
    }),
    ("call: one long key", INVALID, || {
        send(format!(r#"{{"{}":1}}"#, "é".repeat(2 * MIB - 9)))
    }),
    ("call: one long number", INVALID, || {
        send(format!(r#"{{"n":{}.5}}"#, "9".repeat(4 * MIB - 9)))
    }),
    ("call: huge exponents", INVALID, || {
        send(format!(r#"{{"list":{}}}"#, array("1e999999999")))
    }),
    ("call: a pattern that would backtrack", INVALID, || {
        send(format!(r#"{{"code":"{}b"}}"#, "a".repeat(4 * MIB - 20)))
    }),
    (
        "call: a pattern with too many states to keep",
        INVALID,
        || against(json!({"pattern": "0[01]{30}2"}), bits(4 * MIB - 99)),
    ),
    (
        "call: 600 such patterns, with steps to spare",
        INVALID,
        || {
            against(
                json!({"allOf": many(600, |_| json!({"pattern": "0[01]{30}2"}))}),
                bits(14_000) + &" ".repeat(MIB),
            )
        },
    ),
    ("call: long keys on every level", INVALID, || {
        let schema = json!({"type": "object", "additionalProperties": {"$ref": "#/$defs/it"}});
        let inner = format!("{{{}}}", fill(MIB, |n| format!(r#""k{n}":0"#)));
        against(
            schema,
            nest(
                60,
                &format!(r#"{{"{}":"#, "\\u0001".repeat(99)),
                &inner,
                "}",
            ),
        )
    }),
    ("call: small objects for an untyped value", "true", || {
        send(format!(r#"{{"any":{}}}"#, array(r#"{"":[0]}"#)))
    }),
    ("call: small arrays for an untyped value", "true", || {
        send(format!(r#"{{"any":{}}}"#, array(&nest(60, "[", "0", "]"))))
    }),
    ("call: repeats in a deep set", INVALID, || {
        against(
            json!({"uniqueItems": true}),
            array(&nest(60, "[", "0", "]")),
        )
    }),
    ("call: sets within sets", INVALID, || {
        let long = format!(r#""{}",0,0"#, "a".repeat(4 * MIB - 999));
        against(
            json!({"uniqueItems": true, "items": {"$ref": "#/$defs/it"}}),
            nest(60, "[", &long, "]"),
        )
    }),
    (
        "call: a union that doubles on each level",
        TOO_LARGE,
        || {
            let branch = |max: u8| json!({"type": "array", "items": {"$ref": "#/$defs/it"}, "maxItems": max});
            against(
                json!({"anyOf": [branch(2), branch(3)]}),
                nest(60, "[", &array("0"), "]"),
            )
        },
    ),
    ("call: a large value for 100 branches", TOO_LARGE, || {
        against(
            json!({"anyOf": many(100, |n| json!({"type": "array", "maxItems": n}))}),
            array("0"),
        )
    }),
    ("call: a long string for 5,000 branches", TOO_LARGE, || {
        let branches = many(
            5000,
            |n| json!({"type": "array", "maxItems": 0, "minItems": 0, "items": {"const": n}}),
        );
        against(
            json!({"anyOf": branches}),
            format!(r#"["\n{}"]"#, "a".repeat(4 * MIB - 99)),
        )
    }),
    ("call: items for 10,000 branches", TOO_LARGE, || {
        each(
            json!({"oneOf": many(10_000, |n| json!({"const": n}))}),
            "-1",
        )
    }),
    ("call: items for 10,000 choices", INVALID, || {
        each(json!({"enum": many(10_000, |n| format!("c{n}"))}), r#""x""#)
    }),
    ("call: objects for 10,000 properties", INVALID, || {
        each(
            json!({"properties": named(10_000, |n| format!("p{n}")), "additionalProperties": false}),
            r#"{"x":0}"#,
        )
    }),
    ("call: objects for 10,000 required keys", TOO_LARGE, || {
        each(json!({"required": many(10_000, |n| format!("p{n}"))}), "{}")
    }),
    ("call: keys for 1,000 patterns", TOO_LARGE, || {
        against(
            json!({"patternProperties": named(1000, |n| format!("p{n}")), "additionalProperties": false}),
            keys("0"),
        )
    }),
    ("call: multiples of a tiny step", INVALID, || {
        each(json!({"multipleOf": 7e-300}), "1e300")
    }),
    ("call: a long pattern in each problem", INVALID, || {
        each(json!({"pattern": "a".repeat(9000)}), r#""b""#)
    }),
    ("calls file: a huge session", INVALID, || {
        line("session", "0")
    }),
    ("calls file: a huge list of redacted keys", INVALID, || {
        line("redacted", r#""a""#)
    }),
];
