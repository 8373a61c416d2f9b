//! Says which names every provider accepts, and which name a misspelt one was meant to be.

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

/// The rule that [`is_valid_in_mcp`] applies, for messages.
pub const MCP_RULE: &str = "[a-zA-Z0-9_.-]{1,128}";

/// Whether MCP accepts `name` for a tool. Some providers do not.
pub fn is_valid_in_mcp(name: &str) -> bool {
    (1..=128).contains(&name.len())
        && name
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.'))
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
    let mut best = None;
    let mut best_distance = usize::MAX;
    for candidate in candidates {
        if candidate.len() <= LONGEST
            && let Some(distance) = distance(&given, &fold(candidate))
            && distance < best_distance
        {
            best = Some(candidate);
            best_distance = distance;
        }
    }
    best
}

/// Whether `given` is `name` but for case, separators and one slip, or two in a long name.
///
/// It is stricter than [`nearest`], for where an unknown name is not a mistake in itself.
pub fn is_a_slip_for(given: &str, name: &str) -> bool {
    // Edit distance is quadratic.
    if given.len() > 2 * name.len() {
        return false;
    }
    let allowed = if name.len() < 9 { 1 } else { 2 };
    strsim::osa_distance(&fold(given), &fold(name)) <= allowed
}

/// The end of a message about a misspelt name.
pub fn suggest<'a>(given: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    if let Some(near) = nearest(given, known.iter().copied()) {
        format!("did you mean `{near}`?")
    } else if known.is_empty() {
        "remove it".to_owned()
    } else {
        format!("use one of `{}`", known.join("`, `"))
    }
}

/// How many edits apart two names are, or `None` if one is unlikely to be a slip for the other.
fn distance(a: &str, b: &str) -> Option<usize> {
    let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
    let missing = long.len() - short.len();
    // A part of a name, such as `order` for `orderid`, is close however much is missing.
    if short.len() >= 3 && long.contains(short) {
        return Some(missing);
    }
    let allowed = long.len() / 3;
    // Each missing letter is an edit, so these are too far apart without counting the rest.
    if missing > allowed {
        return None;
    }
    let edits = strsim::osa_distance(a, b);
    if edits <= allowed { Some(edits) } else { None }
}
