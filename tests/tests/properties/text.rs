//! What a `Value` cannot express: broken syntax, repeated keys, escapes, odd spacing and odd numbers.

use fastrand::Rng;
use serde::de::IgnoredAny;
use serde_json::Value;
use tool_tests::{code, schema};

use crate::generate::{Generator, pick};
use crate::{cases, judge, same, types};

fn edit(rng: &mut Rng, text: &mut String) {
    const PIECES: &[&str] = &[
        " ",
        "\n",
        ",",
        ":",
        "[",
        "]",
        "{",
        "}",
        "\"",
        "\\",
        "\\\"",
        "0",
        ".0",
        "e0",
        "e-1",
        "-",
        "null",
        "[],",
        "{},",
        r#""value":1,"#,
        r#""n":9,"#,
        r#""N":9,"#,
        r#""page_size":null,"#,
        r#""page_size":9,"#,
        r"\ud800",
    ];
    let places: Vec<usize> = text
        .match_indices(|_| true)
        .map(|(at, _)| at)
        .chain([text.len()])
        .collect();
    let after_a_mark: Vec<usize> = text
        .match_indices(['{', '[', ','])
        .map(|(at, _)| at + 1)
        .chain([0])
        .collect();
    let at = pick(rng, &places);
    match (rng.u8(..6), text[at..].chars().next()) {
        (0, Some(_)) => _ = text.remove(at),
        (1 | 2, Some(letter @ 'a'..='z')) => {
            text.replace_range(at..=at, &format!("\\u{:04x}", u32::from(letter)))
        }
        (3, _) => text.insert_str(at, pick(rng, PIECES)),
        _ => text.insert_str(pick(rng, &after_a_mark), pick(rng, PIECES)),
    }
}

#[test]
fn both_paths_read_edited_text_as_serde_json_does() {
    let all: Vec<_> = types::all()
        .iter()
        .map(|catalog| {
            (
                catalog.bind(()).with_repair(false).session(),
                schema(catalog),
                judge(&schema(catalog)),
            )
        })
        .collect();
    let (mut ran, mut broken) = (0, 0);
    for seed in cases(15_000) {
        let ((session, schema, judge), rng) =
            (&all[seed as usize % all.len()], &mut Rng::with_seed(seed));
        let mut text = Generator {
            rng,
            root: schema,
            rarity: 40,
        }
        .value(schema, 0)
        .to_string();
        (0..rng.u8(1..3)).for_each(|_| edit(rng, &mut text));
        let (fast, full) = (
            session.call_blocking("direct", &text),
            session.call_blocking("held", &text),
        );
        let context = format!(
            "seed {seed}: {text}\n{}\n{}",
            fast.to_text(),
            full.to_text()
        );

        let is_broken = ["invalid_json", "truncated_arguments"].contains(&code(&fast));
        let is_json = match serde_json::from_str::<Value>(&text) {
            // JSON sets no bound on numbers, and a `Value` does.
            Err(error) if error.to_string().starts_with("number out of range") => {
                serde_json::from_str::<IgnoredAny>(&text).is_ok() && !text.contains(r"\ud800")
            }
            parsed => parsed.is_ok(),
        };
        assert!(is_broken != is_json || text.trim().is_empty(), "{context}");
        broken += u64::from(is_broken);

        let Some(pending) = full.pending() else {
            assert_eq!(
                fast.to_text().replace("direct", "held"),
                full.to_text(),
                "{context}"
            );
            continue;
        };
        let [by_fast, by_full] = [&fast, &pollster::block_on(session.approve(pending.id()))]
            .map(|outcome| serde_json::from_str::<Value>(&outcome.to_text()).unwrap());
        assert!(
            fast.is_ok() && same(&by_fast, &by_full) && judge.is_valid(&by_fast),
            "{context}"
        );
        ran += 1;
    }
    assert!(
        [ran, broken]
            .iter()
            .all(|count| count * 20 > cases(15_000).end),
        "{ran} ran, {broken} broken"
    );
}
