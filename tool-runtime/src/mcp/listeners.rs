//! Tells clients that the tools have changed. Each is told by a task of its own, so a slow one
//! holds up nobody else.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use rmcp::model::SubscriptionFilter;
use rmcp::service::{Peer, RoleServer, SubscriptionContext, SubscriptionSink};
use tokio::task::AbortHandle;

use super::changes::{Changes, Current};
use super::host::{Host, McpResult};
use crate::cancellation::Cancellation;
use crate::util::sync::lock;

/// The clients of one clone of a handler. rmcp takes a clone for each session, and for each request
/// over HTTP that has no session.
#[derive(Default)]
pub(super) struct Listeners {
    /// The edition of the tools when a client was last promised notifications. rmcp sends that
    /// promise before it lets us listen, and a change in between must not be lost.
    promised_at: AtomicU64,
    sessions: Mutex<Vec<ToldSession>>,
}

/// A session from before 2026-07-28, which is told of changes until this is dropped.
struct ToldSession {
    peer: Peer<RoleServer>,
    task: AbortHandle,
}

impl Listeners {
    pub(super) fn promise(&self, current: &Current) {
        self.promised_at.store(current.edition(), Ordering::SeqCst);
    }

    pub(super) fn changes(&self, current: &Current) -> Changes {
        current.changes_since(self.promised_at.load(Ordering::SeqCst))
    }

    /// A session gets one task however often it asks, so the bound on sessions bounds these too.
    pub(super) fn add_session(&self, peer: &Peer<RoleServer>, changes: Changes, end: Cancellation) {
        let mut sessions = lock(&self.sessions);
        sessions.retain(|session| !session.peer.is_transport_closed());
        if sessions.iter().any(|session| is_same(&session.peer, peer)) {
            return;
        }
        let telling = tell_session(peer.clone(), changes);
        let task = tokio::spawn(async move {
            tokio::select! {
                () = telling => {}
                () = end.cancelled() => {}
            }
        });
        sessions.push(ToldSession {
            peer: peer.clone(),
            task: task.abort_handle(),
        });
    }
}

/// A clone is for other clients, so it has no sessions.
impl Clone for Listeners {
    fn clone(&self) -> Self {
        Self {
            promised_at: AtomicU64::new(self.promised_at.load(Ordering::SeqCst)),
            sessions: Mutex::default(),
        }
    }
}

impl Drop for ToldSession {
    fn drop(&mut self) {
        self.task.abort();
    }
}

/// A peer has no id, but its clones share what the client said in the handshake.
fn is_same(one: &Peer<RoleServer>, other: &Peer<RoleServer>) -> bool {
    match (one.peer_info(), other.peer_info()) {
        (Some(one), Some(other)) => Arc::ptr_eq(&one, &other),
        _ => false,
    }
}

async fn tell_session(peer: Peer<RoleServer>, mut changes: Changes) {
    while changes.next().await {
        if let Err(error) = peer.notify_tool_list_changed().await {
            tracing::debug!(%error, "a session was not told that the tools have changed");
        }
    }
}

/// Serves a `subscriptions/listen` request, until the client or the host ends it.
pub(super) async fn listen(
    subscription: SubscriptionContext,
    changes: Changes,
    host: &dyn Host,
) -> McpResult<()> {
    let sink = subscription.sink().clone();
    let hosts_part = match host.filter(subscription.requested()) {
        Some(filter) => filter.intersection(subscription.accepted()),
        None => SubscriptionFilter::new(),
    };
    let hosting = async {
        if hosts_part == SubscriptionFilter::new() {
            subscription.cancelled().await;
            return Ok(());
        }
        host.listen(subscription).await
    };
    let wants_tools = sink.accepted().tools_list_changed == Some(true);
    tokio::select! {
        ended = hosting => ended,
        () = tell_subscriber(&sink, changes), if wants_tools => Ok(()),
    }
}

async fn tell_subscriber(sink: &SubscriptionSink, mut changes: Changes) {
    while changes.next().await {
        if let Err(error) = sink.notify_tool_list_changed().await {
            tracing::debug!(%error, "a subscriber was not told that the tools have changed");
        }
    }
}
