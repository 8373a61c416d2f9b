//! The messages that the client has not read yet. While there are too many, no request is read.

use std::io;

use rmcp::model::ServerJsonRpcMessage;
use tokio::sync::watch;

/// A client that writes all of its requests before it reads may leave this much unread.
const MAX_BYTES: usize = 16 << 20;
/// Each running call may add a reply of any size, so few may start while the client is behind.
const MAX_RUNNING_WHILE_BEHIND: usize = 256;
/// What a message takes while it waits, beside its text.
const BYTES_FOR_EACH: usize = 2048;

#[derive(Default)]
pub(super) struct Backlog(watch::Sender<Unsent>);

#[derive(Clone, Copy, Default)]
struct Unsent {
    messages: usize,
    bytes: usize,
}

/// One message, which counts until this is dropped.
pub(super) struct Queued {
    backlog: watch::Sender<Unsent>,
    bytes: usize,
}

impl Backlog {
    pub(super) fn add(&self, message: &ServerJsonRpcMessage) -> Queued {
        let mut length = ByteCount(BYTES_FOR_EACH);
        // Measuring costs as much as writing, and is of no use while the client keeps up.
        if self.0.borrow().messages > 0 {
            _ = serde_json::to_writer(&mut length, message);
        }
        self.0.send_modify(|unsent| {
            unsent.messages += 1;
            unsent.bytes += length.0;
        });
        Queued {
            backlog: self.0.clone(),
            bytes: length.0,
        }
    }

    /// Waits until another request may be read. `unanswered` counts the calls that run or whose
    /// replies wait.
    pub(super) async fn room(&self, unanswered: impl Fn() -> usize) {
        let has_room = |unsent: &Unsent| {
            let running = unanswered().saturating_sub(unsent.messages);
            unsent.messages == 0 || (unsent.bytes < MAX_BYTES && running < MAX_RUNNING_WHILE_BEHIND)
        };
        _ = self.0.subscribe().wait_for(has_room).await;
    }
}

impl Drop for Queued {
    fn drop(&mut self) {
        self.backlog.send_modify(|unsent| {
            unsent.messages -= 1;
            unsent.bytes -= self.bytes;
        });
    }
}

struct ByteCount(usize);

impl io::Write for ByteCount {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += bytes.len();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
