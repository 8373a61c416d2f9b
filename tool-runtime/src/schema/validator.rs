//! Sets up the `jsonschema` crate: offline, with our formats, and with a bound on backtracking.

use std::fmt::{self, Debug};
use std::panic::AssertUnwindSafe;
use std::sync::OnceLock;

use jsonschema::{Draft, PatternOptions, ValidationError};
use serde_json::Value;
use tool_syntax::format::Format;

use super::backtracking::MAX_PART_BYTES;

/// The engine does not tell how much of its limit a match used. A value is therefore tried under
/// each of these in turn, and pays in full for each one that it needs.
pub(super) const BACKTRACK_LIMITS: [usize; 3] = [128, 4096, 131_072];

type Compiled = Result<jsonschema::Validator, Box<ValidationError<'static>>>;

/// One document, compiled on demand for each of the limits.
#[derive(Default)]
pub(super) struct Validator(AssertUnwindSafe<[OnceLock<Compiled>; BACKTRACK_LIMITS.len()]>);

impl Validator {
    /// `attempt` is an index into [`BACKTRACK_LIMITS`].
    pub(super) fn get(&self, document: &Value, attempt: usize) -> &Compiled {
        self.0[attempt].get_or_init(|| compile(document, BACKTRACK_LIMITS[attempt]))
    }
}

fn compile(document: &Value, backtrack_limit: usize) -> Compiled {
    let patterns = PatternOptions::fancy_regex()
        .backtrack_limit(backtrack_limit)
        .size_limit(2 * MAX_PART_BYTES)
        .dfa_size_limit(MAX_PART_BYTES / 16);
    // Another crate in the build may turn on the resolvers' features.
    let mut options = jsonschema::options()
        .offline()
        .with_draft(Draft::Draft202012)
        .with_pattern_options(patterns)
        .should_validate_formats(true);
    for format in Format::names().filter_map(Format::named) {
        options = options.with_format(format.name, |text: &str| format.accepts(text));
    }
    options.build(document).map_err(Box::new)
}

impl Debug for Validator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Validator").finish_non_exhaustive()
    }
}
