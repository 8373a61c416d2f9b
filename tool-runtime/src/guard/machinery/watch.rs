//! What one guard needs to know of another tool's calls.

use super::pattern::CallPattern;
use super::restriction::Span;

pub(crate) struct Watch<'a> {
    pub pattern: &'a CallPattern,
    pub(in crate::guard) purpose: Purpose,
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::guard) enum Purpose {
    /// That it succeeded.
    Lookup {
        /// Whether it matters if the lookup began before or after something else.
        is_ordered: bool,
    },
    /// That it started, which makes lookups stale.
    Reset,
    /// That it started, which forbids other calls.
    Bar(Span),
}

impl Watch<'_> {
    /// Whether the guarded tool can only run after the other, which must so be in each of its roles.
    pub(crate) fn is_a_lookup(&self) -> bool {
        matches!(self.purpose, Purpose::Lookup { .. })
    }
}
