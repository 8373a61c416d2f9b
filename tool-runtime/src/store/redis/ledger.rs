//! The store's operations, each as one run of the script.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};

use super::answer::{ABSENT, BEHIND, accepted};
use super::clock::ServerClock;
use super::encoding::{self, Ending};
use super::keys::{KeyPrefix, Reach};
use super::link::{RedisConnection, RedisLink, ScriptRequest};
use super::reverts::{JOURNAL_LIFE, Reverter};
use crate::store::backend::{Backend, Ledger, StoreFuture};
use crate::store::contents::Contents;
use crate::store::error::{StoreError, StoreErrorKind};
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
    pub(in crate::store) fn new(url: &str, namespace: Option<&str>) -> Result<Self, StoreError> {
        let link = RedisLink::new(url, KeyPrefix::new(namespace)?)?;
        Ok(Self {
            reverter: Arc::new(Reverter::new(link)),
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
        let may_have_old_keys = scope.can_end() && scope.owner.is_some();
        Ok(Box::new(RedisLedger {
            may_have_old_keys: AtomicBool::new(may_have_old_keys),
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
    /// Whether the scope may still be under the keys that release 0.1.0 gave it.
    may_have_old_keys: AtomicBool,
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
            reach: match operation.get("steps_before") {
                Some(_) => Reach::ScopeAndDraft,
                None => Reach::ScopeAndCaller,
            },
            reads_the_whole_scope: operation["operation"] == "read",
            json: operation.to_string(),
        }
    }

    /// Gives the answer of the run that carried the request out. `sent_on` stays set if the
    /// request may have been carried out with no answer.
    async fn run(
        &self,
        request: &ScriptRequest,
        sent_on: &mut Option<Arc<RedisConnection>>,
    ) -> Result<String, StoreError> {
        loop {
            let answer = self.reverter.link.send(request, sent_on).await?;
            if answer != BEHIND {
                return accepted(answer).inspect_err(|_| *sent_on = None);
            }
        }
    }

    /// Runs the steps of a `replace`, and says whether each did its part.
    async fn run_all(&self, steps: Vec<Value>, time: Time) -> Result<bool, StoreError> {
        let id = random_number();
        for step in steps {
            if self.run(&self.request(id, step, time), &mut None).await? != "true" {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Runs an operation, with the scope under today's keys.
    async fn send(
        &self,
        id: u64,
        operation: Value,
        time: Time,
        sent_on: &mut Option<Arc<RedisConnection>>,
    ) -> Result<String, StoreError> {
        self.reverter.settle(&self.scope).await?;
        if self.may_have_old_keys.load(Ordering::Relaxed) {
            let request = self.request(id, only_if_present(operation.clone()), time);
            let answer = self.run(&request, sent_on).await?;
            if answer == ABSENT {
                self.move_in(time).await?;
            }
            self.may_have_old_keys.store(false, Ordering::Relaxed);
            if answer != ABSENT {
                return Ok(answer);
            }
        }
        self.run(&self.request(id, operation, time), sent_on).await
    }

    /// Copies the scope from its old keys, if it is there. Those keep only their counts.
    async fn move_in(&self, time: Time) -> Result<(), StoreError> {
        let for_old_keys = |operation: &str| ScriptRequest {
            reach: Reach::OldKeys,
            ..self.request(0, only_if_present(json!({"operation": operation})), time)
        };
        let answer = self.run(&for_old_keys("read"), &mut None).await?;
        if answer == ABSENT {
            return Ok(());
        }
        let contents = encoding::contents(&answer)?;
        let steps = encoding::replace("move_in", contents.stamp, &contents);
        if !self.run_all(steps, time).await? {
            let message = "Redis lost a part of a conversation that was moving to new keys";
            return Err(StoreError::new(StoreErrorKind::Unavailable, message));
        }
        self.run(&for_old_keys("move_out"), &mut None).await?;
        Ok(())
    }

    async fn spend(&self, operation: Value, time: Time) -> Result<Verdict, StoreError> {
        let id = random_number();
        let mut unanswered = Unanswered {
            reverter: self.reverter.clone(),
            revert: self.request(id, json!({"operation": "revert"}), time),
            sent_on: None,
        };
        let answer = self
            .send(id, operation, time, &mut unanswered.sent_on)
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

fn only_if_present(mut operation: Value) -> Value {
    operation["must_be_present"] = true.into();
    operation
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
            let answer = self.send(0, operation, time, &mut None).await?;
            Ok(verdict(encoding::ending(&answer)?, None))
        })
    }

    fn read(&self, time: Time) -> StoreFuture<'_, Contents> {
        Box::pin(async move {
            let operation = json!({"operation": "read"});
            let answer = self.send(0, operation, time, &mut None).await?;
            encoding::contents(&answer)
        })
    }

    fn replace<'a>(&'a self, seen: Stamp, new: &'a Contents, time: Time) -> StoreFuture<'a, bool> {
        Box::pin(async move {
            self.reverter.settle(&self.scope).await?;
            self.run_all(encoding::replace("replace", seen, new), time)
                .await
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
                reach: Reach::ScopeAndCaller,
                reads_the_whole_scope: false,
            };
            let now = encoding::number(&self.run(&request, &mut None).await?)?;
            self.clock.set(now);
            Ok(now)
        }))
    }
}
