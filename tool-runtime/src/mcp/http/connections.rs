//! Each caller's share of the connections, and of the bytes that clients have not read yet.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex};

use axum::body::{Body, Bytes, HttpBody};
use axum::response::Response;
use http::header::CONTENT_LENGTH;
use http_body_util::BodyExt;

use crate::cancellation::Cancellation;
use crate::mcp::places::share_of;
use crate::util::sync::lock;

/// A shorter reply fits into its socket's buffer, and is not counted.
const MIN_COUNTED_BYTES: usize = 16 << 10;

/// `None` stands for every stranger.
type CallerId = Option<Arc<str>>;

pub(super) struct Connections {
    max_connections: usize,
    max_unsent_bytes: usize,
    holdings: Mutex<Holdings>,
}

#[derive(Default)]
struct Holdings {
    by_caller: HashMap<CallerId, Held>,
    /// By their numbers, so the oldest is first.
    replies: BTreeMap<u64, UnsentReply>,
    next_number: u64,
    unsent_bytes: usize,
}

#[derive(Default, PartialEq)]
struct Held {
    connections: usize,
    unsent_bytes: usize,
}

struct UnsentReply {
    caller: CallerId,
    bytes: usize,
    close: Cancellation,
}

/// One open connection. It counts for the caller of its latest request.
pub(super) struct Connection {
    all: Arc<Connections>,
    caller: Mutex<CallerId>,
    /// Ends the connection.
    pub close: Cancellation,
}

/// A part of a reply, which counts until hyper has written and dropped it.
struct CountedBytes {
    bytes: Bytes,
    all: Arc<Connections>,
    number: u64,
}

impl Connections {
    pub(super) fn new(max_connections: usize, max_unsent_bytes: usize) -> Arc<Self> {
        Arc::new(Self {
            max_connections,
            max_unsent_bytes,
            holdings: Mutex::default(),
        })
    }

    pub(super) fn open(self: &Arc<Self>) -> Arc<Connection> {
        Arc::new(Connection {
            all: self.clone(),
            caller: Mutex::new(None),
            close: Cancellation::new(),
        })
    }
}

impl Connection {
    /// Makes it a connection of the caller `id`, or says what that caller has too much of.
    pub(super) fn claim(&self, id: &str) -> Result<(), &'static str> {
        let mut own = lock(&self.caller);
        let mut holdings = lock(&self.all.holdings);
        if own.as_deref() != Some(id) {
            holdings.leave(&own);
            *own = Some(id.into());
            holdings.change(&own, |held| held.connections += 1);
        }
        let held = &holdings.by_caller[&*own];
        if held.connections > share_of(self.all.max_connections) {
            return Err("The caller has too many connections.\n");
        }
        if held.unsent_bytes >= share_of(self.all.max_unsent_bytes) {
            return Err("The caller has too many replies that it has not read.\n");
        }
        Ok(())
    }

    /// The response, with its body counted until it is written.
    pub(super) fn counted(self: Arc<Self>, mut response: Response) -> Response {
        if let Some(length) = response.body().size_hint().exact() {
            if length < MIN_COUNTED_BYTES as u64 {
                return response;
            }
            // A body that is mapped no longer knows its length.
            response.headers_mut().insert(CONTENT_LENGTH, length.into());
        }
        response.map(|body| {
            Body::new(body.map_frame(move |frame| frame.map_data(|bytes| self.count(bytes))))
        })
    }

    fn count(&self, bytes: Bytes) -> Bytes {
        if bytes.len() < MIN_COUNTED_BYTES {
            return bytes;
        }
        let reply = UnsentReply {
            caller: lock(&self.caller).clone(),
            bytes: bytes.len(),
            close: self.close.clone(),
        };
        let number = lock(&self.all.holdings).add(reply, self.all.max_unsent_bytes);
        Bytes::from_owner(CountedBytes {
            bytes,
            all: self.all.clone(),
            number,
        })
    }
}

impl Holdings {
    /// The reply's call has run, so it is not refused. If the replies then take more than
    /// `max_bytes`, the caller that holds the most loses the connections of its oldest.
    fn add(&mut self, reply: UnsentReply, max_bytes: usize) -> u64 {
        while self.unsent_bytes + reply.bytes > max_bytes
            && let Some(oldest) = self.oldest_of_the_largest_holder()
        {
            tracing::warn!("a connection was closed, since its client does not read its reply");
            self.replies[&oldest].close.cancel();
            self.remove(oldest);
        }
        self.unsent_bytes += reply.bytes;
        self.change(&reply.caller, |held| held.unsent_bytes += reply.bytes);
        self.next_number += 1;
        self.replies.insert(self.next_number, reply);
        self.next_number
    }

    fn oldest_of_the_largest_holder(&self) -> Option<u64> {
        let (largest, _) = self
            .by_caller
            .iter()
            .max_by_key(|(_, held)| held.unsent_bytes)?;
        let mut replies = self.replies.iter();
        let (&number, _) = replies.find(|(_, reply)| reply.caller == *largest)?;
        Some(number)
    }

    fn remove(&mut self, number: u64) {
        if let Some(reply) = self.replies.remove(&number) {
            self.unsent_bytes -= reply.bytes;
            self.change(&reply.caller, |held| held.unsent_bytes -= reply.bytes);
        }
    }

    /// Strangers have no share of the connections, so theirs are not counted.
    fn leave(&mut self, caller: &CallerId) {
        if caller.is_some() {
            self.change(caller, |held| held.connections -= 1);
        }
    }

    fn change(&mut self, caller: &CallerId, change: impl FnOnce(&mut Held)) {
        let held = self.by_caller.entry(caller.clone()).or_default();
        change(held);
        if *held == Held::default() {
            self.by_caller.remove(caller);
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        let caller = lock(&self.caller);
        lock(&self.all.holdings).leave(&caller);
    }
}

impl AsRef<[u8]> for CountedBytes {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Drop for CountedBytes {
    fn drop(&mut self) {
        lock(&self.all.holdings).remove(self.number);
    }
}
