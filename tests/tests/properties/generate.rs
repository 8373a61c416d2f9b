//! Values that fit a schema or nearly do.

use fastrand::Rng;
use serde_json::{Map, Value, json};

pub fn pick<T: Clone>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())].clone()
}

fn anything(rng: &mut Rng) -> Value {
    let all = json!([
        null, true, 0, -1, 5, 6, 255, 256, 4294967296_u64, 2.0, 0.5, -0.0, 1e30, "", "a", "A", "abc", "São", "7", "true", "null", "[1]",
        [], [1], [1, 1], ["a"], {}, {"n": 1}, {"kind": "a"}
    ]);
    pick(rng, all.as_array().unwrap())
}

pub struct Generator<'a> {
    pub rng: &'a mut Rng,
    pub root: &'a Value,
    /// One value in this many is spoilt.
    pub rarity: u32,
}

impl Generator<'_> {
    pub fn value(&mut self, schema: &Value, depth: usize) -> Value {
        if depth > 6 || self.rng.u32(..self.rarity) == 0 {
            return anything(self.rng);
        }
        let value = self.fitting(schema, depth);
        if self.rng.u32(..self.rarity) != 0 {
            return value;
        }
        match (self.rng.u8(..4), value) {
            (0, Value::String(text)) => text.to_uppercase().into(),
            (0, Value::Array(items)) => items.into_iter().next().unwrap_or_default(),
            (0 | 1, Value::Object(map)) => map
                .into_iter()
                .map(|(key, value)| {
                    (
                        if self.rng.bool() {
                            key.to_uppercase()
                        } else {
                            key
                        },
                        value,
                    )
                })
                .collect(),
            (2, Value::Object(map)) => map.into_iter().skip(1).collect(),
            (_, value) => value.to_string().into(),
        }
    }

    fn fitting(&mut self, schema: &Value, depth: usize) -> Value {
        if let Some(reference) = schema["$ref"].as_str() {
            return self.value(self.root.pointer(&reference[1..]).unwrap(), depth + 1);
        }
        if let Some(choices) = schema["enum"].as_array().filter(|all| !all.is_empty()) {
            return pick(self.rng, choices);
        }
        if let Some(branches) = schema["anyOf"].as_array().or(schema["oneOf"].as_array()) {
            let branch = &branches[self.rng.usize(..branches.len())];
            return self.value(branch, depth);
        }
        let kind = schema["type"]
            .as_array()
            .map_or(schema["type"].clone(), |all| pick(self.rng, all));
        match (kind.as_str().unwrap_or_default(), schema["format"].as_str()) {
            ("null", _) => Value::Null,
            ("boolean", _) => self.rng.bool().into(),
            ("integer" | "number", _) => {
                let edge = pick(
                    self.rng,
                    &[
                        schema["minimum"].as_i64(),
                        schema["maximum"].as_i64(),
                        Some(2),
                        Some(3),
                    ],
                )
                .unwrap_or(1)
                    + self.rng.i64(-1..=1);
                pick(
                    self.rng,
                    &[
                        json!(edge),
                        json!(edge),
                        json!(edge as f64),
                        json!(edge as f64 + if kind == "number" { 0.25 } else { 0.0 }),
                    ],
                )
            }
            ("string", Some("date")) => pick(
                self.rng,
                &["2032-02-29", "2030-12-31", "2030-02-29", "2030-1-5"],
            )
            .into(),
            ("string", Some("uuid")) => pick(
                self.rng,
                &[
                    "123e4567-e89b-42d3-a456-426614174000",
                    "123e4567e89b42d3a456426614174000",
                ],
            )
            .into(),
            ("string", _) => pick(
                self.rng,
                &["", "a", "ab", "abc", "abcd", "ãé", "a\n", "12", "٣"],
            )
            .into(),
            ("array", _) => match schema["prefixItems"].as_array() {
                Some(items) => items
                    .iter()
                    .map(|item| self.value(item, depth + 1))
                    .collect(),
                None => (0..self.rng.usize(..4_usize.saturating_sub(depth / 2)))
                    .map(|_| self.value(&schema["items"], depth + 1))
                    .collect(),
            },
            ("object", _) => self.object(schema, depth).into(),
            _ => anything(self.rng),
        }
    }

    fn object(&mut self, schema: &Value, depth: usize) -> Map<String, Value> {
        let mut entries = Vec::new();
        for (name, property) in schema["properties"].as_object().into_iter().flatten() {
            if schema["required"]
                .as_array()
                .is_some_and(|all| all.contains(&json!(name)))
                || self.rng.bool()
            {
                entries.push((name.clone(), self.value(property, depth + 1)));
            }
        }
        let values = schema["patternProperties"]
            .as_object()
            .and_then(|all| all.values().next());
        if let Some(values) = values.or(schema
            .get("additionalProperties")
            .filter(|values| values.is_object()))
        {
            entries.extend(
                (0..self.rng.u8(..3)).map(|key| (key.to_string(), self.value(values, depth + 1))),
            );
        }
        self.rng.shuffle(&mut entries);
        entries.into_iter().collect()
    }
}
