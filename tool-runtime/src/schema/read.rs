//! Reads someone else's schema: translates it, parses it, and prepares what the tree delegates.

use serde_json::Value;

use super::error::SchemaError;
use super::foreign::translate;
use super::limits;
use super::parse::{self, Source};
use super::tree::Schema;
use crate::util::budget::Budget;

impl Schema {
    /// Reads a schema with the meaning of its own dialect, except that known formats are enforced.
    ///
    /// The dialects are drafts 4, 6, 7, 2019-09 and 2020-12, OpenAPI 3.0 and Gemini's. Keywords
    /// such as `if` and `contains`, and patterns that look around, need the feature `jsonschema`.
    ///
    /// # Errors
    /// If the schema is malformed or too large, refers to another document, or has a keyword that
    /// is not enforced.
    pub fn parse(schema: &Value) -> Result<Self, SchemaError> {
        Self::parse_within(schema, &Budget::new(usize::MAX))
    }

    /// Also charges the work to `nodes`, so that a caller can bound the sum over many schemas.
    pub(crate) fn parse_within(schema: &Value, nodes: &Budget) -> Result<Self, SchemaError> {
        let translating = limits::budget();
        let parsing = limits::budget();
        let parsed = translate(schema, &translating).and_then(|translated| {
            let schema = parse::document(&translated.schema, Source::Foreign, &parsing)?
                .with_misspellings(translated.misspellings);
            #[cfg(feature = "jsonschema")]
            super::judge::appoint(&schema, &parsing)?;
            Ok(schema)
        });
        // The translation is dropped once it is parsed, so only the larger of the two counts.
        nodes.spend(limits::nodes_spent(&translating).max(limits::nodes_spent(&parsing)));
        parsed
    }
}
