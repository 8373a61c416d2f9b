//! Sends a call's progress to its client, without ever holding the call up.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rmcp::model::{ProgressNotificationParam, ProgressToken};
use rmcp::service::{Peer, RoleServer};
use tokio::sync::Notify;

use crate::cancellation::Cancellation;
use crate::context::Progress;
use crate::util::sync::lock;

/// A tool that reports faster than the client reads loses its older reports.
const MAX_WAITING: usize = 64;
/// How long the last reports may keep the result waiting.
const PATIENCE: Duration = Duration::from_secs(1);

pub(super) struct Reports {
    token: ProgressToken,
    queue: Mutex<ReportQueue>,
    arrived: Notify,
}

#[derive(Default)]
struct ReportQueue {
    waiting: VecDeque<ProgressNotificationParam>,
    /// The most progress that has been reported.
    furthest: Option<f64>,
}

impl Reports {
    pub(super) fn new(token: ProgressToken) -> Arc<Self> {
        Arc::new(Self {
            token,
            queue: Mutex::default(),
            arrived: Notify::new(),
        })
    }

    /// MCP wants each report to have a greater number than the last, so any other is dropped.
    pub(super) fn add(&self, progress: &Progress) {
        let mut queue = lock(&self.queue);
        let has_grown = queue
            .furthest
            .is_none_or(|furthest| progress.done > furthest);
        if !has_grown || !progress.done.is_finite() {
            return;
        }
        queue.furthest = Some(progress.done);

        let mut report = ProgressNotificationParam::new(self.token.clone(), progress.done);
        report.total = progress.total.filter(|total| total.is_finite());
        report.message = progress.message.clone();
        if queue.waiting.len() == MAX_WAITING {
            queue.waiting.pop_front();
        }
        queue.waiting.push_back(report);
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
            let next = lock(&self.queue).waiting.pop_front();
            match next {
                Some(report) => _ = peer.notify_progress(report).await,
                None if has_ended.is_cancelled() => return,
                None => self.arrived.notified().await,
            }
        }
    }
}
