//! Sends a call's progress to its client, without ever holding the call up.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rmcp::model::{ProgressNotificationParam, ProgressToken};
use rmcp::service::{Peer, RoleServer};
use tokio::sync::Notify;

use crate::cancellation::Cancellation;
use crate::context::Progress;
use crate::sync::lock;

/// A tool that reports faster than the client reads loses its older reports.
const MAX_WAITING: usize = 64;
/// How long the last reports may keep the result waiting.
const PATIENCE: Duration = Duration::from_secs(1);

pub(super) struct Reports {
    token: ProgressToken,
    waiting: Mutex<VecDeque<ProgressNotificationParam>>,
    arrived: Notify,
}

impl Reports {
    pub(super) fn new(token: ProgressToken) -> Arc<Self> {
        Arc::new(Self {
            token,
            waiting: Mutex::default(),
            arrived: Notify::new(),
        })
    }

    pub(super) fn add(&self, progress: &Progress) {
        let mut report = ProgressNotificationParam::new(self.token.clone(), progress.done);
        report.total = progress.total;
        report.message = progress.message.clone();
        let mut waiting = lock(&self.waiting);
        if waiting.len() == MAX_WAITING {
            waiting.pop_front();
        }
        waiting.push_back(report);
        self.arrived.notify_one();
    }

    /// Sends the reports while `call` runs, and those that are left before its result.
    pub(super) async fn send_during<T>(
        &self,
        call: impl Future<Output = T>,
        peer: &Peer<RoleServer>,
    ) -> T {
        let has_ended = Cancellation::new();
        let mut sending = std::pin::pin!(self.send_until(&has_ended, peer));
        let result = tokio::select! {
            biased;
            result = call => result,
            () = &mut sending => unreachable!("sending ends only after the call"),
        };
        has_ended.cancel();
        self.arrived.notify_one();
        _ = tokio::time::timeout(PATIENCE, sending).await;
        result
    }

    async fn send_until(&self, has_ended: &Cancellation, peer: &Peer<RoleServer>) {
        loop {
            let next = lock(&self.waiting).pop_front();
            match next {
                Some(report) => _ = peer.notify_progress(report).await,
                None if has_ended.is_cancelled() => return,
                None => self.arrived.notified().await,
            }
        }
    }
}
