//! Collects the differences that a comparison finds in one tool.

use std::collections::HashSet;

use super::change::{Change, Severity};

/// A change that is not yet tied to a tool.
struct SchemaDifference {
    severity: Severity,
    place: String,
    message: String,
}

/// The differences so far. An empty place stands for the tool itself.
#[derive(Default)]
pub(super) struct Found(Vec<SchemaDifference>);

impl Found {
    pub(super) fn add(&mut self, severity: Severity, place: &str, message: impl Into<String>) {
        self.0.push(SchemaDifference {
            severity,
            place: place.to_owned(),
            message: message.into(),
        });
    }

    pub(super) fn breaking(&mut self, place: &str, message: impl Into<String>) {
        self.add(Severity::Breaking, place, message);
    }

    pub(super) fn compatible(&mut self, place: &str, message: impl Into<String>) {
        self.add(Severity::Compatible, place, message);
    }

    pub(super) fn wording(&mut self, place: &str, message: impl Into<String>) {
        self.add(Severity::Wording, place, message);
    }

    pub(super) fn judge(&mut self, is_breaking: bool, place: &str, message: impl Into<String>) {
        self.add(Severity::breaking_if(is_breaking), place, message);
    }

    pub(super) fn append(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn breaks(&self) -> bool {
        self.0
            .iter()
            .any(|difference| difference.severity == Severity::Breaking)
    }

    pub(super) fn is_only_wording(&self) -> bool {
        self.0
            .iter()
            .all(|difference| difference.severity == Severity::Wording)
    }

    /// The changes of `tool`, worst first and each once.
    pub(super) fn into_changes(mut self, tool: &str) -> Vec<Change> {
        // Two branches of a union can give the same words, and the worse severity must stand.
        self.0.sort_by_key(|difference| difference.severity);
        let mut seen = HashSet::new();
        let mut changes = Vec::new();
        for difference in self.0 {
            if seen.insert((difference.place.clone(), difference.message.clone())) {
                changes.push(Change {
                    tool: tool.to_owned(),
                    path: difference.place,
                    severity: difference.severity,
                    message: difference.message,
                });
            }
        }
        changes
    }
}
