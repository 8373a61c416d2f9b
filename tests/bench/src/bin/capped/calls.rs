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
    let schema = json!({
        "type": "object",
        "properties": {"p": {"$ref": "#/$defs/it"}},
        "$defs": {"it": schema},
    });
    let tool = DynamicTool::new("typed", "A tool.", schema, |_, _| async {
        Ok("It ran.".into())
    });
    let catalog = Catalog::new().with_tool(tool).unwrap();
    call(catalog, format!(r#"{{"p":{value}}}"#))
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
    let mut text = String::new();
    for n in 0..length as u64 / 64 {
        let word = (n * n).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        text += &format!("{word:064b}");
    }
    json!(text).to_string()
}

/// One line of a calls file, of up to 32 MiB.
fn line(key: &str, item: &str) -> Work {
    let line = format!(
        r#"{{"name":"t","arguments":[],"{key}":[{}]}}"#,
        fill(32 * MIB, |_| item.to_owned())
    );
    let mut checker = Checker::new(&load(r#"[{"name":"t"}]"#).unwrap().catalog);
    Box::new(move || match checker.check(&line) {
        Ok(outcome) => outcome.to_text(),
        Err(error) => error.to_string(),
    })
}

pub const CASES: &[Case] = &[
    Case {
        name: "call: 200 MiB",
        expected: TOO_LARGE,
        prepare: || send("[".repeat(200 * MIB)),
    },
    Case {
        name: "call: four million levels",
        expected: TOO_LARGE,
        prepare: || send("[".repeat(4 * MIB)),
    },
    Case {
        name: "call: wide at the deepest level",
        expected: INVALID,
        prepare: || send(format!(r#"{{"n":{}}}"#, nest(62, "[", &array("0"), "]"))),
    },
    Case {
        name: "call: only commas",
        expected: "invalid_json",
        prepare: || send(format!("{{{}}}", ",".repeat(4 * MIB - 2))),
    },
    Case {
        name: "call: cut short",
        expected: "truncated_arguments",
        prepare: || send(format!(r#"{{"any":[{}"#, array("[]"))),
    },
    Case {
        name: "call: two million objects in a row",
        expected: "invalid_json",
        prepare: || send("{}".repeat(2 * MIB - 4) + r#"{"n":1}"#),
    },
    Case {
        name: "call: encoded 18 times",
        expected: INVALID,
        prepare: || {
            let mut text = r#"{"n":[]}"#.to_owned();
            for _ in 0..18 {
                text = json!(text).to_string();
            }
            send(text)
        },
    },
    Case {
        name: "call: a million wrong items",
        expected: INVALID,
        prepare: || send(format!(r#"{{"list":{}}}"#, array("[0]"))),
    },
    Case {
        name: "call: a million repairs and a fault",
        expected: INVALID,
        prepare: || send(format!(r#"{{"list":{},"n":-1}}"#, array(r#""1""#))),
    },
    Case {
        name: "call: unknown keys",
        expected: INVALID,
        prepare: || send(keys("0")),
    },
    Case {
        name: "call: wrong values in a map",
        expected: INVALID,
        prepare: || send(format!(r#"{{"map":{}}}"#, keys("0"))),
    },
    Case {
        name: "call: one key repeated",
        expected: INVALID,
        prepare: || send(format!("{{{}}}", fill(4 * MIB, |_| r#""N":1"#.into()))),
    },
    Case {
        name: "call: one long key",
        expected: INVALID,
        prepare: || send(format!(r#"{{"{}":1}}"#, "é".repeat(2 * MIB - 9))),
    },
    Case {
        name: "call: one long number",
        expected: INVALID,
        prepare: || send(format!(r#"{{"n":{}.5}}"#, "9".repeat(4 * MIB - 9))),
    },
    Case {
        name: "call: huge exponents",
        expected: INVALID,
        prepare: || send(format!(r#"{{"list":{}}}"#, array("1e999999999"))),
    },
    Case {
        name: "call: a pattern that would backtrack",
        expected: INVALID,
        prepare: || send(format!(r#"{{"code":"{}b"}}"#, "a".repeat(4 * MIB - 20))),
    },
    Case {
        name: "call: a pattern with too many states to keep",
        expected: INVALID,
        prepare: || against(json!({"pattern": "0[01]{30}2"}), bits(4 * MIB - 99)),
    },
    Case {
        name: "call: 600 such patterns, with steps to spare",
        expected: INVALID,
        prepare: || {
            against(
                json!({"allOf": many(600, |_| json!({"pattern": "0[01]{30}2"}))}),
                bits(14_000) + &" ".repeat(MIB),
            )
        },
    },
    Case {
        name: "call: long keys on every level",
        expected: INVALID,
        prepare: || {
            let schema = json!({"type": "object", "additionalProperties": {"$ref": "#/$defs/it"}});
            let inner = format!("{{{}}}", fill(MIB, |n| format!(r#""k{n}":0"#)));
            let open = format!(r#"{{"{}":"#, "\\u0001".repeat(99));
            against(schema, nest(60, &open, &inner, "}"))
        },
    },
    Case {
        name: "call: small objects for an untyped value",
        expected: "true",
        prepare: || send(format!(r#"{{"any":{}}}"#, array(r#"{"":[0]}"#))),
    },
    Case {
        name: "call: small arrays for an untyped value",
        expected: "true",
        prepare: || send(format!(r#"{{"any":{}}}"#, array(&nest(60, "[", "0", "]")))),
    },
    Case {
        name: "call: repeats in a deep set",
        expected: INVALID,
        prepare: || {
            against(
                json!({"uniqueItems": true}),
                array(&nest(60, "[", "0", "]")),
            )
        },
    },
    Case {
        name: "call: sets within sets",
        expected: INVALID,
        prepare: || {
            let long = format!(r#""{}",0,0"#, "a".repeat(4 * MIB - 999));
            against(
                json!({"uniqueItems": true, "items": {"$ref": "#/$defs/it"}}),
                nest(60, "[", &long, "]"),
            )
        },
    },
    Case {
        name: "call: a union that doubles on each level",
        expected: TOO_LARGE,
        prepare: || {
            let it = json!({"$ref": "#/$defs/it"});
            let branch = |max: u8| json!({"type": "array", "items": it, "maxItems": max});
            against(
                json!({"anyOf": [branch(2), branch(3)]}),
                nest(60, "[", &array("0"), "]"),
            )
        },
    },
    Case {
        name: "call: a large value for 100 branches",
        expected: TOO_LARGE,
        prepare: || {
            against(
                json!({"anyOf": many(100, |n| json!({"type": "array", "maxItems": n}))}),
                array("0"),
            )
        },
    },
    Case {
        name: "call: a long string for 5,000 branches",
        expected: TOO_LARGE,
        prepare: || {
            let branch =
                |n| json!({"type": "array", "maxItems": 0, "minItems": 0, "items": {"const": n}});
            let branches = many(5000, branch);
            against(
                json!({"anyOf": branches}),
                format!(r#"["\n{}"]"#, "a".repeat(4 * MIB - 99)),
            )
        },
    },
    Case {
        name: "call: items for 10,000 branches",
        expected: TOO_LARGE,
        prepare: || {
            each(
                json!({"oneOf": many(10_000, |n| json!({"const": n}))}),
                "-1",
            )
        },
    },
    Case {
        name: "call: items for 10,000 choices",
        expected: INVALID,
        prepare: || each(json!({"enum": many(10_000, |n| format!("c{n}"))}), r#""x""#),
    },
    Case {
        name: "call: objects for 10,000 properties",
        expected: INVALID,
        prepare: || {
            let properties = named(10_000, |n| format!("p{n}"));
            let schema = json!({"properties": properties, "additionalProperties": false});
            each(schema, r#"{"x":0}"#)
        },
    },
    Case {
        name: "call: objects for 10,000 required keys",
        expected: TOO_LARGE,
        prepare: || each(json!({"required": many(10_000, |n| format!("p{n}"))}), "{}"),
    },
    Case {
        name: "call: keys for 1,000 patterns",
        expected: TOO_LARGE,
        prepare: || {
            let patterns = named(1000, |n| format!("p{n}"));
            let schema = json!({"patternProperties": patterns, "additionalProperties": false});
            against(schema, keys("0"))
        },
    },
    Case {
        name: "call: multiples of a tiny step",
        expected: INVALID,
        prepare: || each(json!({"multipleOf": 7e-300}), "1e300"),
    },
    Case {
        name: "call: a long pattern in each problem",
        expected: INVALID,
        prepare: || each(json!({"pattern": "a".repeat(9000)}), r#""b""#),
    },
    Case {
        name: "call: a million items for a condition",
        expected: TOO_LARGE,
        prepare: || {
            each(
                json!({"if": {"minimum": 0}, "then": {"enum": many(5000, |n| n + 1)}}),
                "0",
            )
        },
    },
    Case {
        name: "call: a million items and none to contain",
        expected: TOO_LARGE,
        prepare: || against(json!({"contains": {"const": 1}}), array("0")),
    },
    Case {
        name: "call: a million faults under a condition",
        expected: TOO_LARGE,
        prepare: || {
            against(
                json!({"if": true, "then": {"items": {"minimum": 1}}}),
                array("0"),
            )
        },
    },
    Case {
        name: "call: faults under a condition and a long key",
        expected: TOO_LARGE,
        prepare: || {
            let then = json!({"additionalProperties": {"items": {"minimum": 1}}});
            let value = json!({"k".repeat(MIB): vec![0; 10_000]});
            against(json!({"if": true, "then": then}), value.to_string())
        },
    },
    Case {
        name: "call: a million valid items under a condition",
        expected: "It ran.",
        prepare: || {
            against(
                json!({"if": true, "then": {"items": {"minimum": 0}}}),
                array("0"),
            )
        },
    },
    Case {
        name: "call: unevaluated keys",
        expected: INVALID,
        prepare: || against(json!({"unevaluatedProperties": false}), keys("0")),
    },
    Case {
        name: "call: a condition that doubles on each level",
        expected: TOO_LARGE,
        prepare: || {
            let deeper = json!({"items": {"$ref": "#/$defs/it"}});
            against(
                json!({"if": deeper, "then": deeper}),
                nest(60, "[", "0", "]"),
            )
        },
    },
    Case {
        name: "call: a look-ahead that backtracks",
        expected: TOO_LARGE,
        prepare: || {
            let text = json!("a".repeat(40)).to_string();
            each(json!({"pattern": r"^((?=a)a*)*\1b$"}), &text)
        },
    },
    Case {
        name: "call: a look-ahead at each place of a long text",
        expected: TOO_LARGE,
        prepare: || {
            let text = json!("a".repeat(4 * MIB - 99)).to_string();
            against(json!({"pattern": "(?=a*b)a"}), text)
        },
    },
    Case {
        name: "call: markup that never closes",
        expected: "true",
        prepare: || send(json!({"any": "<parameter name=".repeat(MIB / 5)}).to_string()),
    },
    Case {
        name: "calls file: a huge session",
        expected: INVALID,
        prepare: || line("session", "0"),
    },
    Case {
        name: "calls file: a huge list of redacted keys",
        expected: INVALID,
        prepare: || line("redacted", r#""a""#),
    },
];
