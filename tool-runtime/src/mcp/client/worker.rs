//! The thread that holds a connection open, so that callers need no runtime of their own.

use std::io;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use rmcp::{Peer, RoleClient};
use tokio::runtime::{Builder, Handle};
use tokio::sync::oneshot;
use tokio::task::AbortHandle;

use super::announcements::Announcements;
use super::child::Child;
use super::endpoint::ServerAddress;
use super::error::{ClientError, ClientErrorKind};

/// rmcp drops what is queued when it closes. A server that is not told to cancel the subscription,
/// or an abandoned call, may wait for that work to end instead of exiting.
const TIME_TO_SEND_CANCELLATIONS: Duration = Duration::from_millis(10);
/// How long it may take to finish writing, and to end a session over HTTP.
const TIME_TO_CLOSE: Duration = Duration::from_millis(500);

pub(super) struct Worker {
    pub peer: Peer<RoleClient>,
    runtime: Handle,
    _thread: Thread,
}

struct Opened {
    peer: Peer<RoleClient>,
    runtime: Handle,
}

impl Worker {
    pub(super) async fn start(
        endpoint: ServerAddress,
        announcements: Arc<Announcements>,
    ) -> Result<Self, ClientError> {
        let (stop, stopped) = oneshot::channel();
        let (report, reported) = oneshot::channel();
        let job = WorkerJob {
            endpoint,
            announcements,
            report,
            stopped,
        };
        let builder = thread::Builder::new().name("mcp-client".into());
        let thread = Thread {
            handle: Some(builder.spawn(|| job.run()).map_err(no_thread)?),
            stop: Some(stop),
        };
        match reported.await {
            Ok(Ok(Opened { peer, runtime })) => Ok(Self {
                peer,
                runtime,
                _thread: thread,
            }),
            Ok(Err(error)) => Err(error),
            Err(error) => Err(no_thread(io::Error::other(error))),
        }
    }

    /// Runs `work` on the thread, and drops it there if this future is dropped. The work must not
    /// own the worker, which would then wait for its own thread.
    pub(super) async fn run<T: Send + 'static>(
        &self,
        work: impl Future<Output = T> + Send + 'static,
    ) -> Option<T> {
        let task = self.runtime.spawn(work);
        let _abort = AbortOnDrop(task.abort_handle());
        task.await.ok()
    }
}

struct AbortOnDrop(AbortHandle);

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        self.0.abort();
    }
}

struct Thread {
    handle: Option<JoinHandle<()>>,
    stop: Option<oneshot::Sender<()>>,
}

/// It waits, since a program that is about to exit would otherwise leave the child running.
impl Drop for Thread {
    fn drop(&mut self) {
        drop(self.stop.take());
        if let Some(handle) = self.handle.take() {
            _ = handle.join();
        }
    }
}

struct WorkerJob {
    endpoint: ServerAddress,
    announcements: Arc<Announcements>,
    report: oneshot::Sender<Result<Opened, ClientError>>,
    stopped: oneshot::Receiver<()>,
}

impl WorkerJob {
    fn run(self) {
        let runtime = match Builder::new_current_thread().enable_all().build() {
            Ok(runtime) => runtime,
            Err(error) => {
                _ = self.report.send(Err(no_thread(error)));
                return;
            }
        };
        let mut child = None;
        runtime.block_on(self.hold_open(&mut child));
        if let Some(child) = &mut child {
            runtime.block_on(child.end());
        }
        // A name may still be being resolved, on a thread that cannot be stopped.
        runtime.shutdown_background();
    }

    async fn hold_open(mut self, child: &mut Option<Child>) {
        let opened = tokio::select! {
            opened = self.endpoint.open(&self.announcements, child) => opened,
            _ = &mut self.stopped => return,
        };
        let mut service = match opened {
            Ok(service) => service,
            Err(error) => {
                _ = self.report.send(Err(error));
                return;
            }
        };
        _ = self.report.send(Ok(Opened {
            peer: service.peer().clone(),
            runtime: Handle::current(),
        }));
        tokio::select! {
            () = self.announcements.subscribe(service.peer()) => {}
            _ = self.stopped => {}
        }
        tokio::time::sleep(TIME_TO_SEND_CANCELLATIONS).await;
        _ = service.close_with_timeout(TIME_TO_CLOSE).await;
    }
}

fn no_thread(error: io::Error) -> ClientError {
    let message = format!("the connection's thread failed: {error}");
    ClientError::new(ClientErrorKind::Unavailable, message).caused_by(error)
}
