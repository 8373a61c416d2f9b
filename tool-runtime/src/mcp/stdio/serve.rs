//! Serves one client, and stops without cutting a call short.

use std::collections::HashSet;
use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use tokio::time::{sleep, timeout};

use super::streams;
use super::transport::{Signals, Stdio};
use crate::mcp::handler::Handler;

/// How long the last results get to reach the client.
const LAST_RESULTS: Duration = Duration::from_secs(2);

impl Handler {
    /// Serves one client on standard input and output, until it closes either. It then
    /// [stops](Self::stop).
    ///
    /// On Unix, the server takes both streams for itself. Whatever else the process or a child of
    /// it prints goes to standard error, and whatever else reads standard input finds it empty.
    ///
    /// # Errors
    /// If the [store is set up wrongly](crate::Dispatcher::check_store), the streams fail, or the
    /// client closes the output.
    pub async fn serve_stdio(self) -> io::Result<()> {
        self.serve_stdio_until(std::future::pending()).await
    }

    /// Like [`serve_stdio`](Self::serve_stdio), and it also stops when `shutdown` ends.
    ///
    /// # Errors
    /// If the [store is set up wrongly](crate::Dispatcher::check_store), the streams fail, or the
    /// client closes the output.
    pub async fn serve_stdio_until(self, shutdown: impl Future<Output = ()>) -> io::Result<()> {
        self.check_the_store().await?;
        let handler = self.for_one_run();
        let signals = Arc::<Signals>::default();
        let transport = Stdio::new(streams::take()?, handler.clone(), signals.clone())?;
        let serving = async {
            let served = handler.clone().run_on(transport).await;
            // After a failed handshake there is nothing to wait for.
            signals.closing.cancel();
            signals.done.cancelled().await;
            served
        };
        let stopping = async {
            tokio::select! {
                // The input is still read, so new calls are refused and cancellations are seen.
                () = shutdown => handler.stop().await,
                () = signals.closing.cancelled() => handler.drain(&signals).await,
            }
            signals.closing.cancel();
            signals.done.cancel();
            sleep(LAST_RESULTS).await;
        };
        let served = tokio::select! {
            served = serving => served,
            () = stopping => Ok(()),
        };
        if signals.output_failed.is_cancelled() {
            let message = "the client has closed standard output";
            return Err(io::Error::new(io::ErrorKind::BrokenPipe, message));
        }
        served
    }

    async fn run_on(self, transport: Stdio) -> io::Result<()> {
        match self.serve(transport).await {
            Ok(running) => running.waiting().await.map(drop).map_err(io::Error::other),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(io::Error::other(error)),
        }
    }

    /// A call that has been read may not have started yet, so its answer is what is waited for.
    async fn drain(&self, signals: &Signals) {
        self.hang_up.cancel();
        let grace = self.settings().grace;
        let started = Instant::now();
        let mut unanswered = signals.unanswered.subscribe();
        let answered = async {
            tokio::select! {
                _ = unanswered.wait_for(HashSet::is_empty) => {}
                () = signals.output_failed.cancelled() => {}
            }
        };
        _ = timeout(grace, answered).await;
        self.stop_within(grace.saturating_sub(started.elapsed()))
            .await;
    }
}
