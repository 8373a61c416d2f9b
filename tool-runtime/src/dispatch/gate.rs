//! Lets the running calls finish when the process stops, and keeps new ones from starting.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use crate::cancellation::Cancellation;
use crate::util::sync::within;

/// The longest that a call which was cut takes to leave, with its store and its audit line.
const LEAVING: Duration = Duration::from_secs(5);

#[derive(Clone, Default)]
pub(crate) struct Gate(Arc<State>);

#[derive(Default)]
struct State {
    running: AtomicUsize,
    is_closed: AtomicBool,
    /// It is closed, and the last call has left.
    emptied: Cancellation,
    cut: Cancellation,
}

/// A call that is running.
pub(crate) struct GatePass<'a>(&'a State);

impl Gate {
    /// `None` once it is closed.
    pub(crate) fn enter(&self) -> Option<GatePass<'_>> {
        // Counting comes first, so that `stop` either waits for this call or keeps it out.
        self.0.running.fetch_add(1, Ordering::SeqCst);
        let pass = GatePass(&self.0);
        (!self.is_closed()).then_some(pass)
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.0.is_closed.load(Ordering::SeqCst)
    }

    /// It is cancelled when the running calls are no longer waited for.
    pub(crate) fn cut(&self) -> &Cancellation {
        &self.0.cut
    }

    /// Ends when every call has left. Those that outlast `grace` end as cancelled.
    #[cfg_attr(not(any(feature = "mcp", feature = "cli")), expect(dead_code))]
    pub(crate) async fn stop(&self, grace: Duration) {
        let state = &self.0;
        state.is_closed.store(true, Ordering::SeqCst);
        if state.running.load(Ordering::SeqCst) == 0 {
            return;
        }
        if within(grace, state.emptied.cancelled()).await.is_none() {
            let calls = state.running.load(Ordering::SeqCst);
            tracing::warn!(
                calls,
                "calls were still running at the end of the grace period"
            );
            state.cut.cancel();
            within(LEAVING, state.emptied.cancelled()).await;
        }
    }
}

impl Drop for GatePass<'_> {
    fn drop(&mut self) {
        let was_last = self.0.running.fetch_sub(1, Ordering::SeqCst) == 1;
        if was_last && self.0.is_closed.load(Ordering::SeqCst) {
            self.0.emptied.cancel();
        }
    }
}
