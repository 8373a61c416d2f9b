//! Takes back the transactions that Redis may have run for a call that did not start.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::runtime::Handle;
use tokio::time::{Instant, sleep};

use super::link::{RedisConnection, RedisLink, ScriptRequest, before};
use crate::store::error::StoreError;
use crate::store::scope::Scope;
use crate::util::sync::lock;

/// How long Redis keeps a transaction's journal, and so how long it can be taken back.
pub(super) const JOURNAL_LIFE: Duration = Duration::from_secs(600);
const PAUSE: Duration = Duration::from_millis(500);
/// Beyond this, what a transaction spent stays spent, which refuses more and never less.
const MAX_UNCONFIRMED: usize = 10_000;

/// A link, with the requests to revert that Redis has not confirmed yet.
pub(super) struct Reverter {
    pub link: RedisLink,
    /// By the id of the transaction.
    open: Mutex<HashMap<String, ScriptRequest>>,
}

impl Reverter {
    pub(super) fn new(link: RedisLink) -> Self {
        Self {
            link,
            open: Mutex::default(),
        }
    }

    /// `sent_on` is the connection that carried the transaction.
    pub(super) fn add(self: &Arc<Self>, revert: ScriptRequest, sent_on: Arc<RedisConnection>) {
        let mut open = lock(&self.open);
        if open.len() >= MAX_UNCONFIRMED {
            return;
        }
        open.insert(revert.id.clone(), revert.clone());
        drop(open);
        if let Ok(runtime) = Handle::try_current() {
            runtime.spawn(self.clone().pursue(revert, sent_on));
        }
    }

    /// It is called before each operation, so that a retry finds what the first try spent.
    pub(super) async fn settle(&self, scope: &Scope) -> Result<(), StoreError> {
        let is_related = |revert: &&ScriptRequest| match &scope.owner {
            Some(_) => revert.scope.owner == scope.owner,
            None => revert.scope.id == scope.id,
        };
        let related: Vec<ScriptRequest> = lock(&self.open)
            .values()
            .filter(is_related)
            .cloned()
            .collect();
        for revert in related {
            self.link.send(&revert, &mut None).await?;
            lock(&self.open).remove(&revert.id);
        }
        Ok(())
    }

    /// This is for a retry that goes to another replica.
    async fn pursue(self: Arc<Self>, revert: ScriptRequest, sent_on: Arc<RedisConnection>) {
        let give_up = Instant::now() + JOURNAL_LIFE;
        // On the same connection, a server that was only paused runs it right after the transaction.
        let first_try = self.link.send_on(&sent_on, &revert);
        let mut is_settled = before(Instant::now() + PAUSE, first_try).await.is_ok();
        while !is_settled && Instant::now() < give_up && lock(&self.open).contains_key(&revert.id) {
            is_settled = self.link.send(&revert, &mut None).await.is_ok();
            if !is_settled {
                sleep(PAUSE).await;
            }
        }
        lock(&self.open).remove(&revert.id);
    }
}
