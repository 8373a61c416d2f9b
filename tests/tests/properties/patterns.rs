//! Random patterns, on both sides of the size up to which they run from a table.

use fastrand::Rng;
use serde_json::json;
use tool_runtime::Schema;

use crate::properties::generate::pick;
use crate::properties::{cases, judge};

const ATOMS: &[&str] = &[
    "a", "b", "é", "[ab]", "[^a]", r"\d", r"\w", "[a-é]", r"\p{L}",
];

fn atom(rng: &mut Rng, depth: u8) -> String {
    if rng.u8(..8) == 0 && depth < 2 {
        format!("({}|{})", pattern(rng, depth + 1), pattern(rng, depth + 1))
    } else {
        pick(rng, ATOMS).to_owned()
    }
}

fn pattern(rng: &mut Rng, depth: u8) -> String {
    let mut parts = String::new();
    for _ in 0..rng.u8(1..4) {
        parts += &atom(rng, depth);
        parts += pick(rng, &["", "", "", "?", "*", "+", "{2}", "{0,3}"]);
    }
    format!("{}{parts}{}", pick(rng, &["", "^"]), pick(rng, &["", "$"]))
}

#[test]
fn a_pattern_matches_what_the_judge_says() {
    let mut matches = 0;
    for seed in cases(10_000).step_by(100) {
        let rng = &mut Rng::with_seed(seed);
        let schema = json!({"pattern": pattern(rng, 0)});
        let ours = match Schema::parse(&schema) {
            Err(error) if error.to_string().contains("too large") => continue,
            parsed => parsed.unwrap(),
        };
        let judge = judge(&schema);
        for _ in 0..100 {
            let text: String = (0..rng.u8(..6))
                .map(|_| pick(rng, &['a', 'a', 'b', 'é', '7', '٣', '😀', '\n']))
                .collect();
            let is_match = ours.problems(&json!(text)).is_empty();
            assert_eq!(
                is_match,
                judge.is_valid(&json!(text)),
                "seed {seed}: {text:?} against {schema}"
            );
            if is_match {
                matches += 1;
            }
        }
    }
    let percent = 100 * matches / cases(10_000).end;
    assert!((10..90).contains(&percent), "{matches} matches");
}
