//! Ends a command that runs tools, so that running calls finish and every call has its audit line.

use std::io;
use std::time::Duration;

use tokio::runtime::Runtime;

use super::log::Log;
use super::status::{CommandError, Status, exit_code};
use crate::dispatch::{Dispatcher, Gate};
use crate::util::cause::chain;

pub(super) const DEFAULT_GRACE: Duration = Duration::from_secs(10);
const AUDIT_PATIENCE: Duration = Duration::from_secs(3);
/// How long the command gets to print its last outcome and end by itself.
const LAST_WORDS: Duration = Duration::from_millis(250);

/// A dispatcher that a command uses.
#[derive(Clone)]
pub(super) struct Running {
    pub dispatcher: Dispatcher,
    /// `None` unless `--grace` is given.
    pub grace: Option<Duration>,
    gate: Gate,
    log: Log,
}

impl Running {
    pub(super) fn new(dispatcher: Dispatcher, grace: Option<Duration>) -> Self {
        let gate = Gate::default();
        Self {
            dispatcher: dispatcher.with_default_pool().with_gate(gate.clone()),
            grace,
            gate,
            log: Log::start(),
        }
    }

    /// Whether a signal has come, so that the command must start nothing new.
    pub(super) fn is_stopping(&self) -> bool {
        self.gate.is_closed()
    }

    /// Runs a command that has no way of its own to stop.
    pub(super) fn run(
        &self,
        runtime: &Runtime,
        command: impl FnOnce() -> Result<Status, CommandError>,
    ) -> Result<Status, CommandError> {
        let signal = {
            let _in_runtime = runtime.enter();
            signal()?
        };
        let watcher = runtime.spawn(self.clone().exit_after(signal));
        let mut result = command();
        watcher.abort();
        if self.is_stopping() && result.is_ok() {
            result = Ok(Status::Interrupted);
        }
        runtime.block_on(self.finish(result))
    }

    /// The command may be waiting for a line of input or for a model, which nothing can interrupt.
    async fn exit_after(self, signal: impl Future<Output = ()>) {
        signal.await;
        self.gate.stop(self.grace.unwrap_or(DEFAULT_GRACE)).await;
        tokio::time::sleep(LAST_WORDS).await;
        let audited = self.flush().await;
        let result = audited.map(|()| Status::Interrupted);
        std::process::exit(exit_code(result).into());
    }

    /// A lost audit line makes a failure of any result.
    pub(super) async fn finish(
        &self,
        result: Result<Status, CommandError>,
    ) -> Result<Status, CommandError> {
        let audited = self.flush().await;
        let status = result?;
        audited?;
        Ok(status)
    }

    async fn flush(&self) -> Result<(), CommandError> {
        let audited = self.dispatcher.flush_audit(AUDIT_PATIENCE).await;
        self.log.flush().await;
        audited.map_err(|error| chain(&error).into())
    }
}

/// Ends at SIGINT, SIGTERM or SIGHUP. The handlers are set before it returns.
#[cfg(unix)]
pub(super) fn signal() -> io::Result<impl Future<Output = ()> + use<>> {
    use tokio::signal::unix::{SignalKind, signal};

    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    let mut hang_up = None;
    if !ignores_hang_ups() {
        hang_up = Some(signal(SignalKind::hangup())?);
    }
    Ok(async move {
        tokio::select! {
            Some(()) = async { hang_up.as_mut()?.recv().await } => {}
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

/// Whether the process was started by `nohup`, which a handler would undo. Only Linux tells.
#[cfg(unix)]
fn ignores_hang_ups() -> bool {
    const HANG_UP_BIT: u64 = 1;
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let mask = mask.and_then(|digits| u64::from_str_radix(digits.trim(), 16).ok());
    mask.is_some_and(|mask| mask & HANG_UP_BIT != 0)
}

#[cfg(not(unix))]
pub(super) fn signal() -> io::Result<impl Future<Output = ()> + use<>> {
    Ok(async { _ = tokio::signal::ctrl_c().await })
}
