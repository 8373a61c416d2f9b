//! Writes lines on a thread of its own, so that a slow or broken writer holds up nothing else.

use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use futures_channel::oneshot;
use tracing::Dispatch;

use super::sync::{lock, within};

/// How long a line is waited for. A writer that is further behind is not waited for at all.
const PATIENCE: Duration = Duration::from_secs(1);
const MAX_QUEUED_BYTES: usize = 64 << 20;

pub(crate) struct LineWriter {
    /// `None` only while this is being dropped.
    queue: Option<mpsc::Sender<QueueItem>>,
    shared: Arc<WriterState>,
}

struct QueueItem {
    line: Vec<u8>,
    queued_at: Instant,
    written: oneshot::Sender<()>,
    /// That of the thread which queued it, to hear of a failure.
    subscriber: Dispatch,
}

struct WriterState {
    progress: Mutex<WriterProgress>,
    changed: Condvar,
    on_loss: fn(&io::Error),
}

#[derive(Default)]
struct WriterProgress {
    queued: u64,
    finished: u64,
    queued_bytes: usize,
    lost: u64,
    first_error: Option<Arc<io::Error>>,
    /// When the line that is being written was queued.
    oldest: Option<Instant>,
    has_ended: bool,
}

impl WriterProgress {
    fn is_lagging(&self) -> bool {
        self.oldest.is_some_and(|at| at.elapsed() >= PATIENCE)
    }
}

/// The lines that are not known to have been written.
pub(crate) struct Missing {
    pub lines: u64,
    /// `None` if the writer is only slow.
    pub first_error: Option<Arc<io::Error>>,
}

impl LineWriter {
    pub(crate) fn new(writer: impl Write + Send + 'static, on_loss: fn(&io::Error)) -> Self {
        let (queue, entries) = mpsc::channel();
        let shared = Arc::new(WriterState {
            progress: Mutex::default(),
            changed: Condvar::new(),
            on_loss,
        });
        let for_the_thread = shared.clone();
        // Without a thread the queue is closed, and each line is reported as lost.
        _ = thread::Builder::new()
            .name("line-writer".to_owned())
            .spawn(move || for_the_thread.drain(entries, writer));
        Self {
            queue: Some(queue),
            shared,
        }
    }

    /// Writes `line`, and waits for that unless the writer is behind.
    pub(crate) fn write(&self, line: Vec<u8>) -> impl Future<Output = ()> + use<> {
        let written = self.push(line);
        let is_lagging = lock(&self.shared.progress).is_lagging();
        async move {
            if !is_lagging {
                within(PATIENCE, written).await;
            }
        }
    }

    /// Like [`write`](Self::write), for where nothing can be awaited.
    pub(crate) fn write_blocking(&self, line: Vec<u8>) {
        drop(self.push(line));
        let progress = lock(&self.shared.progress);
        let own = progress.queued;
        // Blocking behind other lines would hold up an executor's thread for all of them.
        if progress.finished + 1 == own {
            let is_unwritten = |progress: &mut WriterProgress| progress.finished < own;
            drop(
                self.shared
                    .changed
                    .wait_timeout_while(progress, PATIENCE, is_unwritten),
            );
        }
    }

    /// Whether `line` was written within `patience`.
    pub(crate) async fn write_within(&self, line: Vec<u8>, patience: Duration) -> bool {
        matches!(within(patience, self.push(line)).await, Some(Ok(())))
    }

    /// Waits for the lines so far.
    pub(crate) async fn flush(&self, patience: Duration) -> Result<(), Missing> {
        let wanted = lock(&self.shared.progress).queued;
        self.write_within(Vec::new(), patience).await;
        let progress = lock(&self.shared.progress);
        match progress.lost + wanted.saturating_sub(progress.finished) {
            0 => Ok(()),
            lines => Err(Missing {
                lines,
                first_error: progress.first_error.clone(),
            }),
        }
    }

    /// An empty `line` only marks a place in the queue. The receiver fails if the line is lost.
    fn push(&self, line: Vec<u8>) -> oneshot::Receiver<()> {
        let (written, receiver) = oneshot::channel();
        let bytes = line.len();
        let entry = QueueItem {
            line,
            queued_at: Instant::now(),
            written,
            subscriber: tracing::dispatcher::get_default(Dispatch::clone),
        };
        let mut progress = lock(&self.shared.progress);
        let has_room = bytes == 0 || progress.queued_bytes < MAX_QUEUED_BYTES;
        if has_room
            && self
                .queue
                .as_ref()
                .is_some_and(|queue| queue.send(entry).is_ok())
        {
            progress.queued += u64::from(bytes > 0);
            progress.queued_bytes += bytes;
        } else if bytes > 0 {
            drop(progress);
            self.shared
                .lose(io::Error::other("the writer does not keep up"));
        }
        receiver
    }
}

/// Gives the writer the time to finish and to be dropped, which a compressor needs.
impl Drop for LineWriter {
    fn drop(&mut self) {
        self.queue = None;
        let progress = lock(&self.shared.progress);
        let is_busy = |progress: &mut WriterProgress| !progress.has_ended && !progress.is_lagging();
        drop(
            self.shared
                .changed
                .wait_timeout_while(progress, PATIENCE, is_busy),
        );
    }
}

impl WriterState {
    fn drain(&self, entries: mpsc::Receiver<QueueItem>, writer: impl Write) {
        let mut lines = Lines {
            writer,
            is_in_mid_line: false,
        };
        for entry in entries {
            if entry.line.is_empty() || self.write(&entry, &mut lines) {
                _ = entry.written.send(());
            }
        }
        drop(lines);
        lock(&self.progress).has_ended = true;
        self.changed.notify_all();
    }

    fn write(&self, entry: &QueueItem, lines: &mut Lines<impl Write>) -> bool {
        lock(&self.progress).oldest = Some(entry.queued_at);
        let result = catch_unwind(AssertUnwindSafe(|| lines.write_line(&entry.line)))
            .unwrap_or_else(|_| Err(io::Error::other("the writer panicked")));
        let is_written = result.is_ok();
        if let Err(error) = result {
            tracing::dispatcher::with_default(&entry.subscriber, || self.lose(error));
        }
        let mut progress = lock(&self.progress);
        progress.oldest = None;
        progress.finished += 1;
        progress.queued_bytes -= entry.line.len();
        self.changed.notify_all();
        is_written
    }

    fn lose(&self, error: io::Error) {
        (self.on_loss)(&error);
        let mut progress = lock(&self.progress);
        progress.lost += 1;
        progress.first_error.get_or_insert(Arc::new(error));
    }
}

/// A writer that knows whether a failure has left a part of a line behind.
struct Lines<W> {
    writer: W,
    is_in_mid_line: bool,
}

impl<W: Write> Lines<W> {
    fn write_line(&mut self, line: &[u8]) -> io::Result<()> {
        if self.is_in_mid_line {
            self.write_all(b"\n")?;
        }
        self.write_all(line)?;
        self.flush()
    }
}

impl<W: Write> Write for Lines<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let was_in_mid_line = self.is_in_mid_line;
        // This stays if the writer panics, since it may have written any part of the bytes.
        self.is_in_mid_line = true;
        let result = self.writer.write(bytes);
        self.is_in_mid_line = match result {
            Ok(count @ 1..) => bytes.get(count - 1) != Some(&b'\n'),
            _ => was_in_mid_line,
        };
        result
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}
