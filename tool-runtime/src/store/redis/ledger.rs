//! The store's operations, each as one run of the script.

use std::sync::Arc;

use serde_json::{Value, json};

use super::clock::ServerClock;
use super::encoding::{self, Ending};
use super::link::{RedisConnection, RedisLink, ScriptRequest};
use super::reverts::{JOURNAL_LIFE, Reverter};
use crate::store::backend::{Backend, Ledger, StoreFuture};
use crate::store::contents::Contents;
use crate::store::error::StoreError;
use crate::store::items::Stamp;
use crate::store::scope::{Scope, Time};
use crate::store::transaction::Transaction;
use crate::store::verdict::{Commit, MAX_SEARCHED_ENTRIES, Revert, Verdict};
use crate::util::time::millis;
use crate::util::token::random_number;

/// Redis refuses an expiry that overflows when the present is added to it.
const FOREVER_MS: u64 = 1 << 50;

pub(in crate::store) struct Redis {
    reverter: Arc<Reverter>,
    clock: Arc<ServerClock>,
}

impl Redis {
    pub(in crate::store) fn new(url: &str) -> Result<Self, StoreError> {
        Ok(Self {
            reverter: Arc::new(Reverter::new(RedisLink::new(url)?)),
            clock: Arc::default(),
        })
    }
}

impl Backend for Redis {
    /// Another server cannot be told from this one after a restart with no data.
    fn name(&self) -> &str {
        "redis"
    }

    fn open(&self, scope: &Scope, _: Time) -> Result<Box<dyn Ledger>, StoreError> {
        Ok(Box::new(RedisLedger {
            reverter: self.reverter.clone(),
            clock: self.clock.clone(),
            scope: scope.clone(),
        }))
    }
}

struct RedisLedger {
    reverter: Arc<Reverter>,
    clock: Arc<ServerClock>,
    scope: Scope,
}

impl RedisLedger {
    fn request(&self, id: u64, mut operation: Value, time: Time) -> ScriptRequest {
        operation["new_life"] = random_number().to_string().into();
        operation["now"] = time.now.to_string().into();
        operation["oldest"] = time.oldest(None).to_string().into();
        operation["forever"] = expiry(FOREVER_MS);
        operation["retention"] = expiry(time.retention_ms);
        operation["lifetime"] = expiry(self.scope.lifetime_ms(true, time));
        if let Some(caller) = self.scope.of_its_caller() {
            operation["callers_lifetime"] = expiry(caller.lifetime_ms(true, time));
        }
        operation["journal_life"] = millis(JOURNAL_LIFE).to_string().into();
        operation["is_shared"] = self.scope.is_shared().into();
        operation["max_searched_entries"] = MAX_SEARCHED_ENTRIES.into();
        operation["max_aliases"] = self.scope.max_aliases.into();
        operation["max_restrictions"] = self.scope.max_restrictions.to_string().into();
        operation["max_marks"] = self.scope.max_marks.into();
        operation["max_parcels"] = self.scope.max_parcels.into();
        ScriptRequest {
            scope: self.scope.clone(),
            id: format!("{id:016x}"),
            json: operation.to_string(),
        }
    }

    /// For an operation that spends nothing.
    async fn send(&self, operation: Value, time: Time) -> Result<String, StoreError> {
        self.reverter.settle(&self.scope).await?;
        let request = self.request(0, operation, time);
        self.reverter.link.send(&request, &mut None).await
    }

    async fn spend(&self, operation: Value, time: Time) -> Result<Verdict, StoreError> {
        self.reverter.settle(&self.scope).await?;
        let id = random_number();
        let mut unanswered = Unanswered {
            reverter: self.reverter.clone(),
            revert: self.request(id, json!({"operation": "revert"}), time),
            sent_on: None,
        };
        let request = self.request(id, operation, time);
        let answer = self
            .reverter
            .link
            .send(&request, &mut unanswered.sent_on)
            .await?;
        let ending = encoding::ending(&answer)?;
        let sent_on = unanswered.sent_on.take();
        let revert = move || {
            unanswered.sent_on = sent_on;
            drop(unanswered);
        };
        Ok(verdict(ending, Some(Box::new(revert))))
    }
}

fn expiry(milliseconds: u64) -> Value {
    milliseconds.min(FOREVER_MS).to_string().into()
}

fn verdict(ending: Ending, revert: Option<Revert>) -> Verdict {
    match ending {
        Ending::Refused(failures) => Verdict::Refused(failures),
        Ending::Committed { stamp, values } => Verdict::Committed(Commit {
            stamp,
            values,
            revert,
        }),
    }
}

/// Reverts a transaction when it is dropped, if that was sent and no answer has been read.
struct Unanswered {
    reverter: Arc<Reverter>,
    revert: ScriptRequest,
    sent_on: Option<Arc<RedisConnection>>,
}

impl Drop for Unanswered {
    fn drop(&mut self) {
        if let Some(connection) = self.sent_on.take() {
            self.reverter.add(self.revert.clone(), connection);
        }
    }
}

impl Ledger for RedisLedger {
    fn transact<'a>(
        &'a self,
        transaction: &'a Transaction,
        time: Time,
    ) -> StoreFuture<'a, Verdict> {
        Box::pin(async move {
            let operation = encoding::transact(transaction, time);
            if transaction.spends() {
                return self.spend(operation, time).await;
            }
            let answer = self.send(operation, time).await?;
            Ok(verdict(encoding::ending(&answer)?, None))
        })
    }

    fn read(&self, time: Time) -> StoreFuture<'_, Contents> {
        Box::pin(async move {
            let answer = self.send(json!({"operation": "read"}), time).await?;
            encoding::contents(&answer)
        })
    }

    fn replace<'a>(&'a self, seen: Stamp, new: &'a Contents, time: Time) -> StoreFuture<'a, bool> {
        Box::pin(async move {
            let answer = self.send(encoding::replace(seen, new), time).await?;
            Ok(answer == "true")
        })
    }

    fn now(&self) -> Option<StoreFuture<'_, u64>> {
        Some(Box::pin(async move {
            if let Some(now) = self.clock.estimate() {
                return Ok(now);
            }
            // With the scope's keys, it goes to a node of a cluster that the call needs anyway.
            let request = ScriptRequest {
                scope: self.scope.clone(),
                id: String::new(),
                json: json!({"operation": "now"}).to_string(),
            };
            let now = encoding::number(&self.reverter.link.send(&request, &mut None).await?)?;
            self.clock.set(now);
            Ok(now)
        }))
    }
}
