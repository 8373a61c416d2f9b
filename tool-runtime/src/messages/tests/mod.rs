//! Says every message in Portuguese. No public call reaches them all, so this test is inside.

mod samples;

use super::language::Language;

/// Words that most English sentences have one of, and that Portuguese has none of.
const ENGLISH_WORDS: &str = "the an is are was be been has have had it its this that these of to \
    in on at by with from and or not must may can cannot will did does call calls send tool \
    result key keys value values one each only more than such got again first then if";

fn english_words_in(text: &str) -> Vec<String> {
    let lower = text.to_lowercase();
    let words = lower.split(|character: char| !character.is_alphanumeric());
    let is_english = |word: &&str| ENGLISH_WORDS.split_whitespace().any(|known| known == *word);
    words.filter(is_english).map(str::to_owned).collect()
}

#[test]
fn no_english_is_left_in_any_message() {
    let english = samples::all(Language::English);
    let portuguese = samples::all(Language::Portuguese);
    let mut untranslated = Vec::new();
    for (english, portuguese) in english.iter().zip(&portuguese) {
        assert_eq!(english_words_in(portuguese), [""; 0], "{portuguese}");
        if english == portuguese {
            untranslated.push(english.as_str());
        }
    }
    // These hold nothing but the application's own words.
    assert_eq!(untranslated, ["x", "x: y", "y", "p, q: y"]);
}

#[test]
fn the_search_for_english_finds_it_in_the_english_messages() {
    let english = samples::all(Language::English);
    let sentences = english.iter().filter(|text| text.split(' ').count() > 6);
    for sentence in sentences {
        assert_ne!(english_words_in(sentence), [""; 0], "{sentence}");
    }
}

#[test]
fn the_samples_have_every_variant() {
    let definitions = [
        include_str!("../description.rs"),
        include_str!("../fault.rs"),
        include_str!("../history.rs"),
        include_str!("../label.rs"),
        include_str!("../note.rs"),
        include_str!("../refusal.rs"),
        include_str!("../setback.rs"),
        include_str!("../shape.rs"),
        include_str!("../../json/mistake.rs"),
    ];
    let variants: Vec<String> = definitions.into_iter().flat_map(variants_in).collect();
    assert!(variants.len() > 200, "{}", variants.len());

    let is_in_a_path = |character: char| character.is_alphanumeric() || character == ':';
    let sampled: Vec<&str> = include_str!("samples.rs")
        .split(|character| !is_in_a_path(character))
        .collect();
    for variant in &variants {
        assert!(sampled.contains(&variant.as_str()), "{variant}");
    }
}

/// The paths of the variants of each `pub(crate) enum`, in source that rustfmt has laid out.
fn variants_in(source: &str) -> Vec<String> {
    fn name(text: &str) -> &str {
        text.split(|character: char| !character.is_alphanumeric())
            .next()
            .unwrap()
    }
    let mut variants = Vec::new();
    for definition in source.split("pub(crate) enum ").skip(1) {
        for line in definition.lines().take_while(|line| *line != "}") {
            if let Some(variant) = line.strip_prefix("    ")
                && variant.starts_with(char::is_uppercase)
            {
                variants.push(format!("{}::{}", name(definition), name(variant)));
            }
        }
    }
    variants
}
