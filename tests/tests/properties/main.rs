//! Seeded property tests, with the `jsonschema` crate as the judge. `CASES` sets how many each runs.

mod arguments;
mod generate;
mod interleavings;
mod schemas;
mod types;

fn cases(quick: u64) -> std::ops::Range<u64> {
    0..std::env::var("CASES").map_or(quick, |count| count.parse().unwrap())
}

fn judge(schema: &serde_json::Value) -> jsonschema::Validator {
    jsonschema::options().should_validate_formats(true).build(schema).unwrap()
}
