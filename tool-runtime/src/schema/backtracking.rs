//! Tells what it costs to compile a pattern that our own matcher refuses.

use tool_syntax::pattern::Pattern;

const MAX_SOURCE_BYTES: usize = 10_000;
/// For each part of a pattern that a backtracking engine compiles on its own.
pub(super) const MAX_PART_BYTES: usize = 1 << 20;

const LOOK_AROUND: &[&str] = &["(?=", "(?!", "(?<=", "(?<!"];

/// In bytes, or `None` if the pattern is too long for any engine.
pub(super) fn cost(source: &str) -> Option<usize> {
    if source.len() > MAX_SOURCE_BYTES {
        return None;
    }
    // With plain groups in place of those that look around, it compiles to about the same size.
    let mut plain = source.replace("(?i)", "").replace("(?P<", "(?<");
    for opening in LOOK_AROUND {
        plain = plain.replace(opening, "(?:");
    }
    let mut bytes = 0;
    if Pattern::new_counting(&plain, &mut bytes).is_err() {
        let parts = 1 + source.matches('{').count();
        bytes += parts * MAX_PART_BYTES / 4;
    }
    Some(bytes)
}
