//! Random schemas: our verdicts against the judge's, and `diff` against both.

use fastrand::Rng;
use serde_json::{Value, json};
use tool_runtime::Schema;
use tool_runtime::tooling::{Severity, diff, load};

use crate::generate::{Generator, pick};
use crate::{cases, judge};

/// Objects that declare properties are closed, since `diff` speaks only of declared keys.
fn schema(rng: &mut Rng, depth: u8) -> Value {
    let size = rng.u8(..4);
    match rng.u8(..if depth < 3 { 12 } else { 5 }) {
        0 => {
            json!({"type": pick(rng, &["integer", "number"]), pick(rng, &["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"]): size + 1})
        }
        1 => json!({"type": "string", pick(rng, &["minLength", "maxLength"]): size}),
        2 => {
            json!({"enum": (0..=size).map(|index| json!(["a", 1, "ab", null])[index as usize].clone()).collect::<Value>()})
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
            json!({"type": "array", "items": schema(rng, depth + 1), pick(rng, &["minItems", "maxItems"]): size, "uniqueItems": rng.bool()})
        }
        6 => {
            json!({"type": "array", "prefixItems": [schema(rng, depth + 1)], "items": schema(rng, depth + 1)})
        }
        7 => {
            json!({"type": "object", "additionalProperties": schema(rng, depth + 1), pick(rng, &["minProperties", "maxProperties"]): size})
        }
        8 => {
            json!({pick(rng, &["anyOf", "oneOf", "allOf"]): [schema(rng, depth + 1), schema(rng, depth + 1)]})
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
    json!({"type": "object", "properties": properties, "required": names[..rng.usize(..=names.len())], "additionalProperties": false})
}

/// Replaces one schema somewhere inside.
fn change(rng: &mut Rng, target: &mut Value) {
    let inner = target
        .as_object_mut()
        .unwrap()
        .iter_mut()
        .flat_map(|(keyword, value)| match (keyword.as_str(), value) {
            ("properties", Value::Object(all)) => all.values_mut().collect(),
            ("anyOf" | "oneOf" | "allOf" | "prefixItems", Value::Array(all)) => {
                all.iter_mut().collect()
            }
            ("items" | "not" | "additionalProperties", one @ Value::Object(_)) => vec![one],
            _ => Vec::new(),
        });
    let inner: Vec<&mut Value> = inner.collect();
    match rng.choice(inner) {
        Some(inner) if rng.u8(..4) > 0 => change(rng, inner),
        _ if rng.bool() => *target = schema(rng, 2),
        _ => {
            let keywords = target.as_object_mut().unwrap();
            let removable: Vec<String> = keywords
                .keys()
                .filter(|key| *key != "additionalProperties")
                .cloned()
                .collect();
            rng.choice(removable)
                .and_then(|keyword| keywords.remove(&keyword));
        }
    }
}

#[test]
fn our_verdict_is_the_judges_and_a_compatible_change_refuses_nothing_that_passed() {
    let mut compatible = 0;
    for seed in cases(30_000).step_by(20) {
        let rng = &mut Rng::with_seed(seed);
        let old = object(rng, 0);
        let mut new = old.clone();
        change(rng, &mut new["properties"]["n"]);
        let [before, after] = [&old, &new].map(|schema| {
            load(&json!([{"name": "t", "inputSchema": schema}]).to_string())
                .unwrap()
                .catalog
        });
        assert_eq!(diff(&before, &before), [], "seed {seed}: {old}");
        let is_compatible = diff(&before, &after)
            .iter()
            .all(|change| change.severity != Severity::Breaking);
        compatible += u64::from(is_compatible && old != new);

        let (ours, old_judge, new_judge) = (Schema::parse(&old).unwrap(), judge(&old), judge(&new));
        let published = judge(&ours.to_json());
        let runs = |catalog: &tool_runtime::Catalog, value: &Value| {
            catalog
                .bind(())
                .session()
                .call_blocking("t", &value.to_string())
                .is_ok()
        };
        for _ in 0..20 {
            let value = Generator {
                rng,
                root: &old,
                rarity: 15,
            }
            .value(&old, 0);
            let was_valid = old_judge.is_valid(&value);
            assert_eq!(
                (ours.problems(&value).is_empty(), published.is_valid(&value)),
                (was_valid, was_valid),
                "seed {seed}: {value}\n{old}"
            );
            if was_valid && is_compatible {
                assert!(
                    new_judge.is_valid(&value) && (runs(&after, &value) || !runs(&before, &value)),
                    "seed {seed}: {value}\n{old}\n{new}"
                );
            }
        }
    }
    assert!(
        compatible * 20 * 10 > cases(30_000).end,
        "only {compatible} changes were compatible"
    );
}
