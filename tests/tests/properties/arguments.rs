use fastrand::Rng;
use serde_json::Value;
use tool_runtime::provider::{Api, Provider};
use tool_tests::schema;

use crate::generate::Generator;
use crate::{cases, judge, same, types};

#[test]
fn a_body_gets_only_what_the_schema_allows_and_valid_input_runs_unaltered() {
    let all: Vec<_> = types::all()
        .iter()
        .map(|catalog| {
            (
                catalog.bind(()).session(),
                schema(catalog),
                judge(&schema(catalog)),
            )
        })
        .collect();
    let (mut clean, mut repaired, mut refused) = (0, 0, 0);
    for seed in cases(15_000) {
        let (session, schema, judge) = &all[seed as usize % all.len()];
        let sent = Generator {
            rng: &mut Rng::with_seed(seed),
            root: schema,
            rarity: 12,
        }
        .value(schema, 0);
        let text = sent.to_string();
        let (fast, full) = (
            session.call_blocking("direct", &text),
            session.call_blocking("held", &text),
        );
        let context = || format!("seed {seed}: {text}\n{}\n{schema}", fast.to_text());

        let Some(pending) = full.pending() else {
            assert_eq!(
                fast.error().map(|error| error.problems()),
                full.error().map(|error| error.problems()),
                "{}",
                context()
            );
            // A type's own bounds are enforced without being printed.
            let is_a_limit = |message: &str| {
                ["2147483647", "4294967295", "an integer from"]
                    .iter()
                    .any(|bound| message.contains(bound))
            };
            assert!(
                !judge.is_valid(&sent) || is_a_limit(&fast.to_text()),
                "{}",
                context()
            );
            refused += 1;
            continue;
        };
        let settled: Value = serde_json::from_str(pending.arguments()).unwrap();
        let [by_fast, by_full] = [&fast, &pollster::block_on(session.approve(pending.id()))]
            .map(|outcome| serde_json::from_str::<Value>(&outcome.to_text()).unwrap());
        assert!(
            fast.is_ok() && same(&by_fast, &by_full) && fast.repairs() == full.repairs(),
            "the paths differ, {}",
            context()
        );
        assert!(
            judge.is_valid(&settled) && judge.is_valid(&by_fast),
            "{}",
            context()
        );
        assert!(
            !judge.is_valid(&sent) || (fast.repairs().is_empty() && same(&sent, &settled)),
            "{}",
            context()
        );

        let again = session.call_blocking("held", pending.arguments());
        assert!(
            again.repairs().is_empty()
                && again.pending().unwrap().arguments() == pending.arguments(),
            "repair is not idempotent, {}",
            context()
        );
        *if fast.repairs().is_empty() {
            &mut clean
        } else {
            &mut repaired
        } += 1;
    }
    println!("{clean} clean, {repaired} repaired, {refused} refused");
    assert!(
        [clean, repaired, refused]
            .iter()
            .all(|count| count * 25 > cases(15_000).end),
        "the generator misses a kind"
    );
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

#[test]
fn what_a_strict_view_and_the_real_constraints_allow_decodes() {
    let mut views = Vec::new();
    for catalog in types::all() {
        for (api, key) in [
            (Api::Anthropic, "input_schema"),
            (Api::OpenAiResponses, "parameters"),
        ] {
            let tool = Provider::new(api)
                .with_strict(true)
                .export(&catalog)
                .tools
                .swap_remove(0);
            views.extend((tool["strict"] == true).then(|| {
                (
                    catalog.bind(()).with_repair(false).session(),
                    judge(&schema(&catalog)),
                    judge(&tool[key]),
                    tool[key].clone(),
                )
            }));
        }
    }
    let mut tried = 0;
    for seed in cases(5000) {
        let (session, real, strict, view) = &views[seed as usize % views.len()];
        let sent = Generator {
            rng: &mut Rng::with_seed(seed),
            root: view,
            rarity: u32::MAX,
        }
        .value(view, 0);
        if strict.is_valid(&sent) && real.is_valid(&without_nulls(&sent)) {
            let outcome = session.call_blocking("direct", &sent.to_string());
            assert!(
                outcome.is_ok() || outcome.to_text().contains("2147483647"),
                "seed {seed}: {sent}\n{}",
                outcome.to_text()
            );
            tried += 1;
        }
    }
    assert!(
        views.len() > 30 && tried * 4 > cases(5000).end,
        "{} views, {tried} cases",
        views.len()
    );
}
