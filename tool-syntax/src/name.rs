//! Which names every provider accepts, and which name a misspelt one was meant to be.

/// The rule that [`is_valid`] applies, for messages.
pub const RULE: &str = "[a-zA-Z_][a-zA-Z0-9_-]{0,63}";

/// Whether every provider accepts `name` for a tool or a parameter.
pub fn is_valid(name: &str) -> bool {
    name.len() <= 64
        && name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-')
}

/// `name` without case and word separators, so that `startDate` and `start_date` are equal.
pub fn fold(name: &str) -> String {
    name.chars()
        .filter(|c| !matches!(c, '_' | '-' | ' '))
        .flat_map(char::to_lowercase)
        .collect()
}

/// The candidate that `given` was probably meant to be, if one is close.
pub fn nearest<'a>(given: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Edit distance is quadratic, and nothing this long is a slip of the pen.
    const LONGEST: usize = 128;
    if given.len() > LONGEST {
        return None;
    }
    let given = fold(given);
    candidates
        .into_iter()
        .filter(|candidate| candidate.len() <= LONGEST)
        .filter_map(|candidate| Some((distance(&given, &fold(candidate))?, candidate)))
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

fn distance(a: &str, b: &str) -> Option<usize> {
    let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
    let missing = long.len() - short.len();
    if short.len() >= 3 && long.contains(short) {
        return Some(missing);
    }
    let allowed = long.len() / 3;
    (missing <= allowed)
        .then(|| strsim::osa_distance(a, b))
        .filter(|&edits| edits <= allowed)
}
