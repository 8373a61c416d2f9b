//! Compiles regular expressions that mean the same to JSON Schema (ECMA-262) and to our matcher.

use std::sync::Arc;

use crate::matcher::Matcher;
use crate::translate::translate;

const MAX_SOURCE_BYTES: usize = 10_000;

/// A compiled `pattern`.
#[derive(Clone, Debug)]
pub struct Pattern {
    published: String,
    matcher: Arc<Matcher>,
}

impl Pattern {
    /// Compiles `source`, or says why it cannot be both published and enforced.
    pub fn new(source: &str) -> Result<Self, String> {
        Self::new_counting(source, &mut 0)
    }

    /// Also adds roughly the bytes that it took to `spent`, whether or not it compiles.
    pub fn new_counting(source: &str, spent: &mut usize) -> Result<Self, String> {
        if source.len() > MAX_SOURCE_BYTES {
            return Err(format!(
                "the pattern is longer than {MAX_SOURCE_BYTES} bytes"
            ));
        }
        // Five bytes can be a Unicode class of many hundred ranges.
        *spent += 200 * source.len();
        let translation = translate(source)?;
        let matcher = Matcher::new(&translation.compiled, spent)?;
        Ok(Self {
            published: translation.published,
            matcher: Arc::new(matcher),
        })
    }

    /// The text to publish, with `\d` and `\w` written out as ASCII classes.
    pub fn as_str(&self) -> &str {
        &self.published
    }

    /// Whether the pattern matches anywhere in `text`.
    #[inline]
    pub fn is_match(&self, text: &str) -> bool {
        self.matcher.is_match(text)
    }
}
