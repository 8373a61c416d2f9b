//! rmcp's transport for lines of JSON, with what a server needs around it: every request gets an
//! answer, nothing runs for a client that has gone, and running calls outlive the input.

use std::collections::HashSet;
use std::io::{self, BufRead, BufReader, Read};
use std::sync::Arc;

use rmcp::model::{
    ClientJsonRpcMessage, ClientNotification, ClientRequest, JsonRpcMessage, RequestId,
    ServerJsonRpcMessage,
};
use rmcp::service::RoleServer;
use rmcp::transport::Transport;
use rmcp::transport::async_rw::{AsyncRwTransport, DEFAULT_MAX_LINE_LENGTH};
use tokio::io::{AsyncWrite, AsyncWriteExt, DuplexStream};
use tokio::sync::{mpsc, watch};
use tokio::task::JoinSet;

use super::backlog::Backlog;
use super::streams::Streams;
use crate::cancellation::Cancellation;
use crate::mcp::handler::Handler;
use crate::mcp::unreadable::Unreadable;

/// What the transport and the task that stops the server tell each other.
#[derive(Default)]
pub(super) struct Signals {
    /// No further request is taken.
    pub closing: Cancellation,
    /// Nothing is left to wait for.
    pub done: Cancellation,
    pub output_failed: Cancellation,
    /// The calls that the client still waits for.
    pub unanswered: watch::Sender<HashSet<RequestId>>,
}

pub(super) struct Stdio {
    lines: AsyncRwTransport<RoleServer, DuplexStream, Box<dyn AsyncWrite + Send + Unpin>>,
    unreadable: mpsc::Receiver<Unreadable>,
    refusals: JoinSet<ServerJsonRpcMessage>,
    sending: JoinSet<io::Result<()>>,
    backlog: Backlog,
    is_output_closed: Box<dyn Fn() -> bool + Send + Sync>,
    handler: Handler,
    signals: Arc<Signals>,
}

impl Stdio {
    pub(super) fn new(
        streams: Streams,
        handler: Handler,
        signals: Arc<Signals>,
    ) -> io::Result<Self> {
        let (to_rmcp, from_reader) = tokio::io::duplex(64 << 10);
        let (to_refuse, unreadable) = mpsc::channel(16);
        // A read cannot be interrupted, and tokio would wait for one of its own threads at exit.
        let input = streams.input;
        let for_reader = handler.clone();
        std::thread::Builder::new()
            .name("mcp-stdin".to_owned())
            .spawn(move || {
                if let Err(error) = sort_lines(input, &for_reader, to_rmcp, &to_refuse) {
                    tracing::debug!(%error, "standard input is no longer read");
                }
            })?;
        Ok(Self {
            lines: AsyncRwTransport::new(from_reader, streams.output),
            unreadable,
            refusals: JoinSet::new(),
            sending: JoinSet::new(),
            backlog: Backlog::default(),
            is_output_closed: streams.is_output_closed,
            handler,
            signals,
        })
    }

    /// The next message, or `None` once no more are to be taken.
    async fn next(&mut self) -> Option<ClientJsonRpcMessage> {
        let signals = self.signals.clone();
        // rmcp drops this future whenever it has something else to do, so all work is in tasks.
        let message = loop {
            tokio::select! {
                biased;
                () = self.backlog.room(|| signals.unanswered.borrow().len()) => {}
                () = signals.closing.cancelled() => return None,
            }
            tokio::select! {
                biased;
                Some(Ok(refusal)) = self.refusals.join_next() => self.send_later(refusal),
                Some(_) = self.sending.join_next() => {}
                Some(request) = self.unreadable.recv() => {
                    let handler = self.handler.clone();
                    self.refusals.spawn(async move { handler.refuse_unreadable(request, None).await });
                }
                () = signals.closing.cancelled() => return None,
                message = self.lines.receive() => break message?,
            }
        };
        if (self.is_output_closed)() {
            self.signals.output_failed.cancel();
            return None;
        }
        self.note(&message);
        Some(message)
    }

    fn send_later(&mut self, message: ServerJsonRpcMessage) {
        let sent = self.send(message);
        self.sending.spawn(sent);
    }

    fn note(&self, message: &ClientJsonRpcMessage) {
        let unanswered = &self.signals.unanswered;
        match message {
            JsonRpcMessage::Request(sent)
                if matches!(sent.request, ClientRequest::CallToolRequest(_)) =>
            {
                unanswered.send_modify(|ids| _ = ids.insert(sent.id.clone()));
            }
            JsonRpcMessage::Notification(sent)
                if let ClientNotification::CancelledNotification(cancelled) =
                    &sent.notification
                    && let Some(id) = &cancelled.params.request_id =>
            {
                unanswered.send_modify(|ids| _ = ids.remove(id));
            }
            _ => {}
        }
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let answered = match &message {
            JsonRpcMessage::Response(response) => Some(response.id.clone()),
            JsonRpcMessage::Error(error) => error.id.clone(),
            _ => None,
        };
        let queued = self.backlog.add(&message);
        let sending = self.lines.send(message);
        let signals = self.signals.clone();
        async move {
            let sent = sending.await;
            if sent.is_err() {
                signals.output_failed.cancel();
                signals.closing.cancel();
            }
            if let Some(id) = answered {
                signals.unanswered.send_modify(|ids| _ = ids.remove(&id));
            }
            drop(queued);
            sent
        }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        if let Some(message) = self.next().await {
            return Some(message);
        }
        self.signals.closing.cancel();
        while let Some(Ok(refusal)) = self.refusals.join_next().await {
            self.send_later(refusal);
        }
        // Told of the end now, rmcp would give the running calls only five seconds.
        self.signals.done.cancelled().await;
        None
    }

    async fn close(&mut self) -> io::Result<()> {
        while self.sending.join_next().await.is_some() {}
        self.lines.close().await
    }
}

/// Passes each line on to rmcp, but for the requests that it would drop without a word.
fn sort_lines(
    input: impl Read,
    handler: &Handler,
    mut to_rmcp: DuplexStream,
    to_refuse: &mpsc::Sender<Unreadable>,
) -> io::Result<()> {
    let mut input = BufReader::new(input);
    let mut is_at_a_start = true;
    loop {
        // A longer line goes on in pieces, and rmcp refuses it.
        let mut piece = Vec::new();
        let mut capped = input.by_ref().take(DEFAULT_MAX_LINE_LENGTH as u64);
        if capped.read_until(b'\n', &mut piece)? == 0 {
            return Ok(());
        }
        let ends_a_line = piece.ends_with(b"\n");
        let is_a_whole_line = is_at_a_start && ends_a_line;
        if is_a_whole_line && let Some(reshaped) = handler.reshape(&piece) {
            piece = reshaped;
        }
        if is_a_whole_line && let Some(request) = Unreadable::of(&piece) {
            to_refuse
                .blocking_send(request)
                .map_err(|_| io::ErrorKind::BrokenPipe)?;
        } else {
            pollster::block_on(to_rmcp.write_all(&piece))?;
        }
        is_at_a_start = ends_a_line;
    }
}
