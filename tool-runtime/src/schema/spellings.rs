//! Finds the name that differs from a given one only in case, separators and accents.

use std::collections::HashMap;
use std::sync::OnceLock;

use tool_syntax::name::fold;
use unicode_normalization::UnicodeNormalization;

/// An index of a list of names. It is built when a call first misspells one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Spellings(OnceLock<HashMap<String, Vec<Name>>>);

#[derive(Clone, Debug)]
struct Name {
    position: usize,
    composed: String,
}

impl Spellings {
    /// The position of the one name that `given` stands for, among those that `may_be` allows.
    /// `names` must be the same each time.
    pub(super) fn meant<'n>(
        &self,
        given: &str,
        names: impl Iterator<Item = (usize, &'n str)>,
        may_be: impl Fn(&str) -> bool,
    ) -> Option<usize> {
        let index = self.0.get_or_init(|| {
            let mut index: HashMap<String, Vec<Name>> = HashMap::new();
            for (position, name) in names {
                let alike = index.entry(fold(&without_accents(name))).or_default();
                alike.push(Name {
                    position,
                    composed: composed(name),
                });
            }
            index
        });
        // So many are no misspellings of each other, and would make each search slow.
        const MAX_ALIKE: usize = 16;
        let alike = index.get(&fold(&without_accents(given)))?;
        if alike.len() > MAX_ALIKE {
            return None;
        }
        let given = composed(given);
        let mut alike: Vec<&Name> = alike.iter().filter(|name| may_be(&name.composed)).collect();
        // Where accents tell two names apart, they count, and after them the rest of the spelling.
        if alike.len() > 1 {
            alike.retain(|name| fold(&name.composed) == fold(&given));
        }
        if alike.len() > 1 {
            alike.retain(|name| name.composed == given);
        }
        match alike[..] {
            [only] if !swaps_an_accent(&only.composed, &given) => Some(only.position),
            _ => None,
        }
    }
}

/// Leaving an accent out is a habit of typing, but another accent may make another word.
fn swaps_an_accent(name: &str, given: &str) -> bool {
    let (name, given) = (fold(name), fold(given));
    let is_within = |part: &str, whole: &str| {
        let mut whole = whole.nfd();
        part.nfd()
            .all(|character| whole.any(|own| own == character))
    };
    !is_within(&name, &given) && !is_within(&given, &name)
}

/// With each accent joined to its letter, so that two texts which look the same are equal.
pub(super) fn composed(text: &str) -> String {
    text.nfc().collect()
}

/// Only Latin letters lose their marks. In other scripts a mark makes another letter.
pub(super) fn without_accents(text: &str) -> String {
    let mut plain = String::new();
    for character in text.nfd() {
        let is_an_accent = ('\u{300}'..='\u{36f}').contains(&character);
        if !(is_an_accent && plain.ends_with(|last: char| last.is_ascii_alphabetic())) {
            plain.push(character);
        }
    }
    plain
}
