//! Random schemas: our verdicts against the judge's, and `diff` against both.

use fastrand::Rng;
use serde_json::{Value, json};
use tool_runtime::tooling::{Severity, diff, load};
use tool_runtime::{Catalog, Schema};

use crate::properties::generate::{pick, value_for};
use crate::properties::{cases, judge};

/// Objects that declare properties are closed, since `diff` speaks only of declared keys.
fn schema(rng: &mut Rng, depth: u8) -> Value {
    let size = rng.u8(..4);
    match rng.u8(..if depth < 3 { 12 } else { 5 }) {
        0 => {
            let kind = pick(rng, &["integer", "number"]);
            let keywords = [
                "minimum",
                "maximum",
                "exclusiveMinimum",
                "exclusiveMaximum",
                "multipleOf",
            ];
            json!({"type": kind, pick(rng, &keywords): size + 1})
        }
        1 => json!({"type": "string", pick(rng, &["minLength", "maxLength"]): size}),
        2 => {
            let choices = [json!("a"), json!(1), json!("ab"), Value::Null];
            json!({"enum": choices[..=usize::from(size)]})
        }
        3 => pick(
            rng,
            &[
                json!({}),
                json!({"type": "boolean"}),
                json!({"type": ["string", "null"]}),
                json!({"type": "string", "pattern": "^a"}),
            ],
        ),
        4 => json!({"type": ["integer", "string"], "maximum": size, "minLength": size}),
        5 => {
            json!({
                "type": "array",
                "items": schema(rng, depth + 1),
                pick(rng, &["minItems", "maxItems"]): size,
                "uniqueItems": rng.bool()
            })
        }
        6 => {
            json!({
                "type": "array",
                "prefixItems": [schema(rng, depth + 1)],
                "items": schema(rng, depth + 1)
            })
        }
        7 => {
            json!({
                "type": "object",
                "additionalProperties": schema(rng, depth + 1),
                pick(rng, &["minProperties", "maxProperties"]): size
            })
        }
        8 => {
            let keyword = pick(rng, &["anyOf", "oneOf", "allOf"]);
            json!({keyword: [schema(rng, depth + 1), schema(rng, depth + 1)]})
        }
        9 => json!({"not": schema(rng, depth + 1)}),
        _ => object(rng, depth),
    }
}

fn object(rng: &mut Rng, depth: u8) -> Value {
    let names = &["n", "kind", "c"][..rng.usize(1..=3)];
    let properties: Value = names
        .iter()
        .map(|name| (*name, schema(rng, depth + 1)))
        .collect();
    json!({
        "type": "object",
        "properties": properties,
        "required": names[..rng.usize(..=names.len())],
        "additionalProperties": false
    })
}

/// The schemas one level down.
fn subschemas(schema: &mut Value) -> Vec<&mut Value> {
    let mut found = Vec::new();
    for (keyword, value) in schema.as_object_mut().unwrap() {
        match (keyword.as_str(), value) {
            ("properties", Value::Object(all)) => found.extend(all.values_mut()),
            ("anyOf" | "oneOf" | "allOf" | "prefixItems", Value::Array(all)) => found.extend(all),
            ("items" | "not" | "additionalProperties", one @ Value::Object(_)) => found.push(one),
            _ => {}
        }
    }
    found
}

/// Replaces one schema somewhere inside, or takes one keyword from it.
fn change(rng: &mut Rng, target: &mut Value) {
    match rng.choice(subschemas(target)) {
        Some(inner) if rng.u8(..4) > 0 => change(rng, inner),
        _ if rng.bool() => *target = schema(rng, 2),
        _ => {
            let keywords = target.as_object_mut().unwrap();
            let removable: Vec<String> = keywords
                .keys()
                .filter(|key| *key != "additionalProperties")
                .cloned()
                .collect();
            if let Some(keyword) = rng.choice(removable) {
                keywords.remove(&keyword);
            }
        }
    }
}

/// A catalog of one tool, `t`, with this input schema.
fn catalog_with(schema: &Value) -> Catalog {
    let file = json!([{"name": "t", "inputSchema": schema}]);
    load(&file.to_string()).unwrap().catalog
}

fn runs(catalog: &Catalog, arguments: &Value) -> bool {
    let session = catalog.bind(()).session();
    session.call_blocking("t", &arguments.to_string()).is_ok()
}

#[test]
fn our_verdict_is_the_judges_and_a_compatible_change_refuses_nothing_that_passed() {
    let mut compatible = 0;
    for seed in cases(10_000).step_by(20) {
        let rng = &mut Rng::with_seed(seed);
        let old = object(rng, 0);
        let mut new = old.clone();
        change(rng, &mut new["properties"]["n"]);
        let before = catalog_with(&old);
        let after = catalog_with(&new);
        assert_eq!(diff(&before, &before), [], "seed {seed}: {old}");
        let is_compatible = diff(&before, &after)
            .iter()
            .all(|change| change.severity != Severity::Breaking);
        if is_compatible && old != new {
            compatible += 1;
        }

        let ours = Schema::parse(&old).unwrap();
        let old_judge = judge(&old);
        let new_judge = judge(&new);
        let published = judge(&ours.to_json());
        for _ in 0..20 {
            let value = value_for(rng, &old, 15);
            let was_valid = old_judge.is_valid(&value);
            assert_eq!(
                ours.problems(&value).is_empty(),
                was_valid,
                "seed {seed}: {value}\n{old}"
            );
            assert_eq!(
                published.is_valid(&value),
                was_valid,
                "seed {seed}: {value}\n{old}"
            );
            if was_valid && is_compatible {
                assert!(
                    new_judge.is_valid(&value),
                    "seed {seed}: {value}\n{old}\n{new}"
                );
                if runs(&before, &value) {
                    assert!(runs(&after, &value), "seed {seed}: {value}\n{old}\n{new}");
                }
            }
        }
    }
    assert!(
        compatible * 20 * 10 > cases(10_000).end,
        "only {compatible} changes were compatible"
    );
}
