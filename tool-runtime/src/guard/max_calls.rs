//! `max_calls = N`, which is a short spelling of `limit(calls = N)`.

use super::limit::Limit;

/// The most bodies of one tool that start in one conversation.
///
/// It is enforced, described and stored as [`Limit::calls`]. Only this spelling takes the place of
/// a dispatcher's [default](crate::Dispatcher::with_max_calls).
#[derive(Clone, Debug)]
pub struct MaxCalls {
    calls: u32,
    pub(super) limit: Limit,
}

impl MaxCalls {
    pub(crate) fn new(calls: u32) -> Self {
        Self {
            calls,
            limit: Limit::calls(calls.into()),
        }
    }

    /// How many.
    pub fn calls(&self) -> u32 {
        self.calls
    }
}
