//! What a `Value` cannot express: broken syntax, repeated keys, escapes, odd spacing and odd
//! numbers.

use fastrand::Rng;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::properties::generate::{pick, value_for};
use crate::properties::types::{self, Subject};
use crate::properties::{cases, same};

/// Removes a character, writes a letter as an escape, or inserts a piece of JSON.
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
        .char_indices()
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

fn is_json(text: &str) -> bool {
    match serde_json::from_str::<Value>(text) {
        Ok(_) => true,
        // JSON sets no bound on numbers, and a `Value` does.
        Err(error) if error.to_string().starts_with("number out of range") => {
            serde_json::from_str::<IgnoredAny>(text).is_ok() && !text.contains(r"\ud800")
        }
        Err(_) => false,
    }
}

#[test]
fn both_paths_read_edited_text_as_serde_json_does() {
    let subjects = types::subjects(false);
    let mut ran = 0;
    let mut broken = 0;
    for seed in cases(5000) {
        let Subject {
            dispatcher,
            on_the_full_path,
            schema,
            judge,
        } = &subjects[seed as usize % subjects.len()];
        // An equal call that waits already would stand in for this one.
        let (session, on_the_full_path) = (dispatcher.session(), on_the_full_path.session());
        let rng = &mut Rng::with_seed(seed);
        let mut text = value_for(rng, schema, 40).to_string();
        for _ in 0..rng.u8(1..3) {
            edit(rng, &mut text);
        }
        let fast = session.call_blocking("direct", &text);
        let full = on_the_full_path.call_blocking("held", &text);
        let context = format!(
            "seed {seed}: {text}\n{}\n{}",
            fast.to_text(),
            full.to_text()
        );

        let is_broken = ["invalid_json", "truncated_arguments"].contains(&fast.code());
        // Empty text is no JSON, but it is read as an empty object.
        if !text.trim().is_empty() {
            assert_ne!(is_broken, is_json(&text), "{context}");
        }
        if is_broken {
            broken += 1;
        }

        let Some(pending) = full.pending() else {
            assert_eq!(
                fast.to_text().replace("direct", "held"),
                full.to_text(),
                "{context}"
            );
            continue;
        };
        let guarded = session.call_blocking("held", &text);
        let seen_by_guards = guarded.pending().map(|held| held.arguments());
        assert_eq!(seen_by_guards, Some(pending.arguments()), "{context}");
        let approved = pollster::block_on(on_the_full_path.approve(pending.id()));
        let by_fast: Value = serde_json::from_str(&fast.to_text()).unwrap();
        let by_full: Value = serde_json::from_str(&approved.to_text()).unwrap();
        assert!(fast.is_ok(), "{context}");
        assert!(same(&by_fast, &by_full), "{context}");
        assert!(judge.is_valid(&by_fast), "{context}");
        ran += 1;
    }
    for count in [ran, broken] {
        assert!(count * 20 > cases(5000).end, "{ran} ran, {broken} broken");
    }
}
