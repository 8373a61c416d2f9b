//! One change between two catalogs, and how much it matters.

use std::fmt::{self, Display};

use serde::Serialize;

/// How much a change matters. The worst sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// A call that was valid may now be refused or mean something else, or a result may lack
    /// something.
    Breaking,
    /// Every valid call that uses only declared keys stays valid.
    Compatible,
    /// Only words changed, which can still change what a model does.
    Wording,
}

impl Severity {
    /// For a change that is compatible in one direction and breaking in the other.
    pub(super) fn breaking_if(is_breaking: bool) -> Self {
        if is_breaking {
            Self::Breaking
        } else {
            Self::Compatible
        }
    }
}

/// One difference between two catalogs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// The tool's name.
    pub tool: String,
    /// Where in the arguments or the result, or empty for the tool itself.
    pub path: String,
    /// How much it matters.
    pub severity: Severity,
    /// What changed.
    pub message: String,
}

impl Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Breaking => "breaking",
            Self::Compatible => "compatible",
            Self::Wording => "wording",
        })
    }
}

impl Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let gap = if self.path.is_empty() { "" } else { " " };
        write!(
            f,
            "{}: {}{gap}{}: {}",
            self.severity, self.tool, self.path, self.message
        )
    }
}
