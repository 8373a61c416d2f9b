//! Random arguments for every shape of type, through both the fast path and the full path.

use fastrand::Rng;
use serde_json::Value;
use tool_runtime::Session;
use tool_runtime::provider::{Api, Provider};
use tool_tests::schema;

use crate::properties::generate::value_for;
use crate::properties::types::{self, Subject};
use crate::properties::{cases, judge, same};

/// Whether a refusal is for a type's own bounds, which are enforced without being published.
fn names_a_types_own_bound(refusal: &str) -> bool {
    ["2147483647", "4294967295", "an integer from"]
        .iter()
        .any(|bound| refusal.contains(bound))
}

/// Whether `settled` is `sent`, but for keys whose values are defaults that `schema` publishes.
fn only_adds_defaults(sent: &Value, settled: &Value, schema: &Value) -> bool {
    match (sent, settled) {
        (Value::Object(sent), Value::Object(settled)) => {
            let is_kept = |(key, value): (&String, &Value)| match sent.get(key) {
                Some(original) => only_adds_defaults(original, value, schema),
                None => has_default(schema, key, value),
            };
            sent.keys().all(|key| settled.contains_key(key)) && settled.iter().all(is_kept)
        }
        (Value::Array(sent), Value::Array(settled)) => {
            let mut pairs = sent.iter().zip(settled);
            sent.len() == settled.len() && pairs.all(|(a, b)| only_adds_defaults(a, b, schema))
        }
        _ => same(sent, settled),
    }
}

fn has_default(schema: &Value, key: &str, value: &Value) -> bool {
    match schema {
        Value::Object(keywords) => {
            let own = schema["properties"][key].get("default");
            own.is_some_and(|own| same(own, value))
                || keywords
                    .values()
                    .any(|inner| has_default(inner, key, value))
        }
        Value::Array(branches) => branches.iter().any(|inner| has_default(inner, key, value)),
        _ => false,
    }
}

#[test]
fn a_body_gets_only_what_the_schema_allows_and_valid_input_runs_unaltered() {
    let subjects = types::subjects(true);
    let mut clean = 0;
    let mut repaired = 0;
    let mut refused = 0;
    for seed in cases(5000) {
        let Subject {
            dispatcher,
            on_the_full_path,
            schema,
            judge,
        } = &subjects[seed as usize % subjects.len()];
        // An equal call that waits already would stand in for this one.
        let (session, on_the_full_path) = (dispatcher.session(), on_the_full_path.session());
        let sent = value_for(&mut Rng::with_seed(seed), schema, 12);
        let text = sent.to_string();
        let fast = session.call_blocking("direct", &text);
        let full = on_the_full_path.call_blocking("held", &text);
        let context = format!("seed {seed}: {text}\n{}\n{schema}", fast.to_text());

        let Some(pending) = full.pending() else {
            let fast_problems = fast.error().map(|error| error.problems());
            let full_problems = full.error().map(|error| error.problems());
            assert_eq!(fast_problems, full_problems, "{context}");
            if judge.is_valid(&sent) {
                assert!(names_a_types_own_bound(&fast.to_text()), "{context}");
            }
            refused += 1;
            continue;
        };

        let settled: Value = serde_json::from_str(pending.arguments()).unwrap();
        let guarded = session.call_blocking("held", &text);
        let seen_by_guards = guarded.pending().map(|held| held.arguments());
        assert_eq!(seen_by_guards, Some(pending.arguments()), "{context}");
        let approved = pollster::block_on(on_the_full_path.approve(pending.id()));
        let by_fast: Value = serde_json::from_str(&fast.to_text()).unwrap();
        let by_full: Value = serde_json::from_str(&approved.to_text()).unwrap();
        assert!(fast.is_ok(), "the paths differ, {context}");
        assert!(same(&by_fast, &by_full), "the paths differ, {context}");
        assert_eq!(
            fast.repairs(),
            full.repairs(),
            "the paths differ, {context}"
        );
        assert!(judge.is_valid(&settled), "{context}");
        assert!(judge.is_valid(&by_fast), "{context}");
        if judge.is_valid(&sent) {
            assert!(fast.repairs().is_empty(), "{context}");
            assert!(only_adds_defaults(&sent, &settled, schema), "{context}");
        }

        let again = session.call_blocking("held", pending.arguments());
        assert!(
            again.repairs().is_empty(),
            "repair is not idempotent, {context}"
        );
        assert_eq!(
            again.pending().unwrap().arguments(),
            pending.arguments(),
            "repair is not idempotent, {context}"
        );

        if fast.repairs().is_empty() {
            clean += 1;
        } else {
            repaired += 1;
        }
    }
    println!("{clean} clean, {repaired} repaired, {refused} refused");
    for count in [clean, repaired, refused] {
        assert!(count * 25 > cases(5000).end, "the generator misses a kind");
    }
}

fn without_nulls(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(without_nulls).collect(),
        Value::Object(map) => map
            .iter()
            .filter(|(_, value)| !value.is_null())
            .map(|(key, value)| (key.clone(), without_nulls(value)))
            .collect(),
        other => other.clone(),
    }
}

/// What one provider is shown of one type in strict mode.
struct StrictView {
    session: Session,
    schema: Value,
    strict_judge: jsonschema::Validator,
    /// The judge of the real schema, with the constraints that the view only describes.
    real_judge: jsonschema::Validator,
}

fn strict_views() -> Vec<StrictView> {
    let mut views = Vec::new();
    for catalog in types::all() {
        for (api, key) in [
            (Api::Anthropic, "input_schema"),
            (Api::OpenAiResponses, "parameters"),
        ] {
            let export = Provider::new(api).with_strict(true).export(&catalog);
            let tool = &export.tools[0];
            if tool["strict"] == true {
                views.push(StrictView {
                    session: catalog.bind(()).with_repair(false).session(),
                    schema: tool[key].clone(),
                    strict_judge: judge(&tool[key]),
                    real_judge: judge(&schema(&catalog)),
                });
            }
        }
    }
    views
}

#[test]
fn what_a_strict_view_and_the_real_constraints_allow_decodes() {
    let views = strict_views();
    let mut tried = 0;
    for seed in cases(5000) {
        let view = &views[seed as usize % views.len()];
        let sent = value_for(&mut Rng::with_seed(seed), &view.schema, u32::MAX);
        if view.strict_judge.is_valid(&sent) && view.real_judge.is_valid(&without_nulls(&sent)) {
            let outcome = view.session.call_blocking("direct", &sent.to_string());
            if !outcome.is_ok() {
                // Neither schema publishes the bounds of an `i32`.
                let refusal = outcome.to_text();
                assert!(
                    refusal.contains("2147483647"),
                    "seed {seed}: {sent}\n{refusal}"
                );
            }
            tried += 1;
        }
    }
    assert!(views.len() > 30, "{} views", views.len());
    assert!(tried * 4 > cases(5000).end, "{tried} cases");
}
