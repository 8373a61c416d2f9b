//! Tells what it costs to compile a pattern that our own matcher refuses.

use tool_syntax::pattern::Pattern;

pub(super) const MAX_SOURCE_BYTES: usize = 10_000;
/// For each part of a pattern that a backtracking engine compiles on its own.
pub(super) const MAX_PART_BYTES: usize = 1 << 20;

const LOOK_AROUND: &[&str] = &["(?=", "(?!", "(?<=", "(?<!"];

/// In bytes, or `None` if no engine should be given the pattern.
pub(super) fn cost(source: &str) -> Option<usize> {
    if source.len() > MAX_SOURCE_BYTES || has_a_count_with_spaces(source) {
        return None;
    }
    // With plain groups in place of those that look around, it compiles to about the same size.
    let mut plain = source.replace("(?i)", "").replace("(?P<", "(?<");
    for opening in LOOK_AROUND {
        plain = plain.replace(opening, "(?:");
    }
    let mut bytes = 0;
    if Pattern::new_counting(&plain, &mut bytes).is_err() {
        // A failure that cost this much was one of size, which another engine would not mend.
        if bytes > 2 * MAX_PART_BYTES {
            return None;
        }
        let parts = 1 + source.matches('{').count();
        bytes += parts * MAX_PART_BYTES / 4;
    }
    Some(bytes)
}

/// Some engines read `a{1, 2}` as a count and others as plain text, so it has no one meaning.
fn has_a_count_with_spaces(source: &str) -> bool {
    source.split('{').skip(1).any(|rest| {
        let inside = rest.split_once('}').map_or("", |(inside, _)| inside);
        inside.contains(' ')
            && inside.contains(|c: char| c.is_ascii_digit())
            && inside.chars().all(|c| matches!(c, '0'..='9' | ',' | ' '))
    })
}
