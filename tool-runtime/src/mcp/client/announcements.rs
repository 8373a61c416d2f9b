//! Follows a server's announcements that its tools have changed.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use rmcp::model::SubscriptionFilter;
use rmcp::{Peer, RoleClient};

const PAUSE_BEFORE_SUBSCRIBING_AGAIN: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(super) struct Announcements {
    count: AtomicU64,
    is_deaf: AtomicBool,
}

impl Announcements {
    pub(super) fn note_one(&self) {
        self.count.fetch_add(1, Ordering::SeqCst);
    }

    pub(super) fn count(&self) -> u64 {
        self.count.load(Ordering::SeqCst)
    }

    /// Whether the server may be making announcements that do not arrive.
    pub(super) fn is_deaf(&self) -> bool {
        self.is_deaf.load(Ordering::SeqCst)
    }

    /// From 2026-07-28, a server announces changes only to a client that has subscribed. This keeps
    /// a subscription open, and never ends.
    pub(super) async fn subscribe(&self, peer: &Peer<RoleClient>) {
        if !needs_a_subscription(peer) {
            return std::future::pending().await;
        }
        let mut filter = SubscriptionFilter::default();
        filter.tools_list_changed = Some(true);
        loop {
            self.is_deaf.store(true, Ordering::SeqCst);
            if let Ok(mut subscription) = peer.listen(filter.clone()).await
                && subscription.acknowledged().tools_list_changed == Some(true)
            {
                // Anything may have happened while there was no subscription.
                self.note_one();
                self.is_deaf.store(false, Ordering::SeqCst);
                // The inbox counts the announcements, so this only waits for the end.
                while let Ok(Some(_)) = subscription.next().await {}
                self.is_deaf.store(true, Ordering::SeqCst);
            }
            tokio::time::sleep(PAUSE_BEFORE_SUBSCRIBING_AGAIN).await;
        }
    }
}

fn needs_a_subscription(peer: &Peer<RoleClient>) -> bool {
    let Some(server) = peer.peer_info() else {
        return false;
    };
    let Some(tools) = &server.capabilities.tools else {
        return false;
    };
    tools.list_changed == Some(true) && !server.protocol_version.has_initialize()
}
