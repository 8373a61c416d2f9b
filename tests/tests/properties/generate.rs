//! Values that fit a schema or nearly do.

use fastrand::Rng;
use serde_json::{Map, Value, json};

pub fn pick<T: Clone>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())].clone()
}

fn anything(rng: &mut Rng) -> Value {
    let all = json!([
        null, true, 0, -1, 5, 6, 255, 256, 4294967296_u64, 2.0, 0.5, -0.0, 1e30,
        "", "a", "A", "abc", "São", "7", "true", "null", "[1]",
        [], [1], [1, 1], ["a"], {}, {"n": 1}, {"kind": "a"}
    ]);
    pick(rng, all.as_array().unwrap())
}

/// A value for the schema, in which one part in `rarity` is spoilt.
pub fn value_for(rng: &mut Rng, schema: &Value, rarity: u32) -> Value {
    let mut generator = Generator {
        rng,
        root: schema,
        rarity,
    };
    generator.value(schema, 0)
}

struct Generator<'a> {
    rng: &'a mut Rng,
    /// What a `$ref` points into.
    root: &'a Value,
    /// One value in this many is spoilt.
    rarity: u32,
}

impl Generator<'_> {
    fn value(&mut self, schema: &Value, depth: usize) -> Value {
        if depth > 6 || self.rng.u32(..self.rarity) == 0 {
            return anything(self.rng);
        }
        let value = self.fitting(schema, depth);
        if self.rng.u32(..self.rarity) != 0 {
            return value;
        }
        self.spoil(value)
    }

    /// Makes one of the mistakes that models make, most of which can be repaired.
    fn spoil(&mut self, value: Value) -> Value {
        match (self.rng.u8(..4), value) {
            (0, Value::String(text)) => text.to_uppercase().into(),
            (0, Value::Array(items)) => items.into_iter().next().unwrap_or_default(),
            (0 | 1, Value::Object(map)) => {
                let mut respelt = Map::new();
                for (mut key, value) in map {
                    if self.rng.bool() {
                        key = key.to_uppercase();
                    }
                    respelt.insert(key, value);
                }
                respelt.into()
            }
            (2, Value::Object(map)) => map.into_iter().skip(1).collect(),
            (_, value) => value.to_string().into(),
        }
    }

    fn fitting(&mut self, schema: &Value, depth: usize) -> Value {
        if let Some(reference) = schema["$ref"].as_str() {
            return self.value(self.root.pointer(&reference[1..]).unwrap(), depth + 1);
        }
        if let Some(choices) = schema["enum"].as_array()
            && !choices.is_empty()
        {
            return pick(self.rng, choices);
        }
        if let Some(branches) = schema["anyOf"].as_array().or(schema["oneOf"].as_array()) {
            let branch = &branches[self.rng.usize(..branches.len())];
            return self.value(branch, depth);
        }
        let kind = match schema["type"].as_array() {
            Some(kinds) => pick(self.rng, kinds),
            None => schema["type"].clone(),
        };
        match kind.as_str() {
            Some("null") => Value::Null,
            Some("boolean") => self.rng.bool().into(),
            Some("integer") => self.number(schema, 0.0),
            Some("number") => self.number(schema, 0.25),
            Some("string") => self.string(schema).into(),
            Some("array") => self.array(schema, depth).into(),
            Some("object") => self.object(schema, depth).into(),
            _ => anything(self.rng),
        }
    }

    /// A number at a bound or next to it, sometimes as a float and sometimes with `fraction` added.
    fn number(&mut self, schema: &Value, fraction: f64) -> Value {
        let minimum = schema["minimum"].as_i64().unwrap_or(1);
        let maximum = schema["maximum"].as_i64().unwrap_or(1);
        let edge = pick(self.rng, &[minimum, maximum, 2, 3]) + self.rng.i64(-1..=1);
        let forms = [
            json!(edge),
            json!(edge),
            json!(edge as f64),
            json!(edge as f64 + fraction),
        ];
        pick(self.rng, &forms)
    }

    fn string(&mut self, schema: &Value) -> &'static str {
        let candidates: &[&str] = match schema["format"].as_str() {
            Some("date") => &["2032-02-29", "2030-12-31", "2030-02-29", "2030-1-5"],
            Some("uuid") => &[
                "123e4567-e89b-42d3-a456-426614174000",
                "123e4567e89b42d3a456426614174000",
            ],
            _ => &["", "a", "ab", "abc", "abcd", "ãé", "a\n", "12", "٣"],
        };
        pick(self.rng, candidates)
    }

    fn array(&mut self, schema: &Value, depth: usize) -> Vec<Value> {
        let mut items = Vec::new();
        if let Some(prefix) = schema["prefixItems"].as_array() {
            for item in prefix {
                items.push(self.value(item, depth + 1));
            }
        } else {
            // Deeper lists are shorter, which keeps the values of recursive types small.
            let length = self.rng.usize(..4_usize.saturating_sub(depth / 2));
            for _ in 0..length {
                items.push(self.value(&schema["items"], depth + 1));
            }
        }
        items
    }

    fn object(&mut self, schema: &Value, depth: usize) -> Map<String, Value> {
        let mut entries = Vec::new();
        if let Some(properties) = schema["properties"].as_object() {
            for (name, property) in properties {
                if is_required(schema, name) || self.rng.bool() {
                    entries.push((name.clone(), self.value(property, depth + 1)));
                }
            }
        }
        if let Some(values) = map_values(schema) {
            for key in 0..self.rng.u8(..3) {
                entries.push((key.to_string(), self.value(values, depth + 1)));
            }
        }
        self.rng.shuffle(&mut entries);
        entries.into_iter().collect()
    }
}

fn is_required(schema: &Value, name: &str) -> bool {
    match schema["required"].as_array() {
        Some(required) => required.contains(&json!(name)),
        None => false,
    }
}

/// The schema of the values, if this is the schema of a map.
fn map_values(schema: &Value) -> Option<&Value> {
    if let Some(patterns) = schema["patternProperties"].as_object()
        && let Some(values) = patterns.values().next()
    {
        return Some(values);
    }
    let values = &schema["additionalProperties"];
    if values.is_object() {
        Some(values)
    } else {
        None
    }
}
