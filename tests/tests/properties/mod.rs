//! Seeded property tests, with the `jsonschema` crate as the judge. `CASES` sets how many each
//! runs.

mod arguments;
mod generate;
mod patterns;
mod schemas;
mod text;
mod types;

use serde_json::Value;

/// The seeds to run: `quick` of them, unless `CASES` says otherwise.
fn cases(quick: u64) -> std::ops::Range<u64> {
    match std::env::var("CASES") {
        Ok(count) => 0..count.parse().unwrap(),
        Err(_) => 0..quick,
    }
}

fn judge(schema: &Value) -> jsonschema::Validator {
    jsonschema::options()
        .should_validate_formats(true)
        .build(schema)
        .unwrap()
}

/// Equal, however the numbers are written.
fn same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => a.as_f64() == b.as_f64(),
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len()
                && a.iter()
                    .all(|(key, a)| b.get(key).is_some_and(|b| same(a, b)))
        }
        _ => a == b,
    }
}
