//! The window and the scope of a restriction.

use serde::{Deserialize, Serialize};

use crate::messages::Extent;

/// Over which calls a restriction holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(in crate::guard) struct Span {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub within_ms: Option<u64>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub per_caller: bool,
}

impl Span {
    pub(in crate::guard) fn extent(self) -> Extent {
        Extent {
            within_ms: self.within_ms,
            per_caller: self.per_caller,
        }
    }

    /// Whether it holds over every call that `other` holds over.
    pub(super) fn includes(self, other: Self) -> bool {
        let window = |span: Self| span.within_ms.unwrap_or(u64::MAX);
        window(self) >= window(other) && (self.per_caller || !other.per_caller)
    }
}
