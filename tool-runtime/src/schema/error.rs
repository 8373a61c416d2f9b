//! Why a schema cannot be enforced.

use super::path;
use crate::util::cause::Cause;

/// Why a schema cannot be enforced. It names the place in the schema.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct SchemaError {
    kind: SchemaErrorKind,
    message: String,
    source: Option<Cause>,
}

/// The kinds of [`SchemaError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SchemaErrorKind {
    /// It is no valid JSON Schema.
    Malformed,
    /// It has a keyword, a format, a pattern or a dialect that is not enforced.
    Unsupported,
    /// It has too many nodes, or is nested too deeply.
    TooLarge,
    /// It refuses its own default or example, or has a range that nothing fits.
    Contradictory,
}

impl SchemaError {
    pub(super) fn new(kind: SchemaErrorKind, place: &str, reason: impl Into<String>) -> Self {
        let mut message = reason.into();
        if !place.is_empty() {
            message = format!("at `{}`: {message}", path::abridge(place.to_owned()));
        }
        Self {
            kind,
            message,
            source: None,
        }
    }

    pub(super) fn malformed(place: &str, reason: impl Into<String>) -> Self {
        Self::new(SchemaErrorKind::Malformed, place, reason)
    }

    /// For a keyword whose value is not what it must be.
    pub(super) fn wrong_value(place: &str, keyword: &str, expected: &str) -> Self {
        Self::malformed(place, format!("`{keyword}` must be {expected}"))
    }

    pub(super) fn unsupported(place: &str, reason: impl Into<String>) -> Self {
        Self::new(SchemaErrorKind::Unsupported, place, reason)
    }

    pub(super) fn caused_by(self, source: serde_json::Error) -> Self {
        Self {
            source: Some(Cause::new(source)),
            ..self
        }
    }

    /// What kind of fault the schema has.
    pub fn kind(&self) -> SchemaErrorKind {
        self.kind
    }
}
