//! The store on Redis or Valkey. `redis.lua` holds the operations and describes the keys.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use redis::aio::{ConnectionManager, ConnectionManagerConfig};
use redis::{Client, FromRedisValue, RedisError, Script};
use serde_json::{Value, json};
use tokio::sync::OnceCell;

use super::backend::{Backend, Contents, Ledger, Mark, StoreFuture};
use super::error::{StoreError, StoreErrorKind};
use super::scope::{Scope, Time};
use super::transaction::{Check, Effect, Parcel, Transaction, Verdict};

const PREFIX: &str = "tool-runtime:v1";
const TIMEOUT: Duration = Duration::from_secs(2);
/// Redis refuses an expiry that overflows when the present is added to it.
const MAX_RETENTION_MS: u64 = 1 << 50;

pub(super) struct Redis {
    client: Client,
    connection: OnceCell<ConnectionManager>,
    script: Script,
}

impl Redis {
    pub(super) fn new(url: &str) -> Result<Self, StoreError> {
        let client = Client::open(url)
            .map_err(|error| StoreError::from_source(StoreErrorKind::Configuration, error))?;
        Ok(Self {
            client,
            connection: OnceCell::new(),
            script: Script::new(include_str!("redis.lua")),
        })
    }

    async fn connection(&self) -> Result<ConnectionManager, StoreError> {
        // Without a runtime the client would panic.
        if let Err(error) = tokio::runtime::Handle::try_current() {
            return Err(StoreError::from_source(
                StoreErrorKind::Configuration,
                error,
            ));
        }
        let connect = async || {
            // A request is never sent twice: it may have taken effect although its reply was lost.
            let config = ConnectionManagerConfig::new()
                .set_number_of_retries(0)
                .set_connection_timeout(Some(TIMEOUT))
                .set_response_timeout(Some(TIMEOUT));
            ConnectionManager::new_lazy_with_config(self.client.clone(), config)
        };
        let connection = self
            .connection
            .get_or_try_init(connect)
            .await
            .map_err(unavailable)?;
        Ok(connection.clone())
    }
}

fn unavailable(error: RedisError) -> StoreError {
    StoreError::from_source(StoreErrorKind::Unavailable, error)
}

impl Backend for Redis {
    fn open(self: Arc<Self>, scope: &Scope, _: Time) -> Result<Box<dyn Ledger>, StoreError> {
        // The braces put the keys of one scope into one slot of a cluster.
        let prefix = format!("{PREFIX}:{{{}}}", scope.key());
        let keys = ["state", "lookups", "pending"].map(|part| format!("{prefix}:{part}"));
        Ok(Box::new(RedisLedger {
            store: self,
            scope: scope.clone(),
            keys,
        }))
    }
}

struct RedisLedger {
    store: Arc<Redis>,
    scope: Scope,
    keys: [String; 3],
}

impl RedisLedger {
    async fn send<T: FromRedisValue>(
        &self,
        mut request: Value,
        time: Time,
    ) -> Result<T, StoreError> {
        request["retention"] = time.retention_ms.min(MAX_RETENTION_MS).to_string().into();
        request["oldest"] = time.oldest(None).to_string().into();
        request["max_marks"] = self.scope.max_marks.into();
        request["max_parcels"] = self.scope.max_parcels.into();
        let mut connection = self.store.connection().await?;
        let mut script = self.store.script.key(&self.keys);
        script
            .arg(request.to_string())
            .invoke_async(&mut connection)
            .await
            .map_err(unavailable)
    }
}

impl Ledger for RedisLedger {
    fn transact<'a>(
        &'a self,
        transaction: &'a Transaction,
        time: Time,
    ) -> StoreFuture<'a, Verdict> {
        let checks: Value = transaction
            .checks
            .iter()
            .map(|one| check(one, time))
            .collect();
        let effects: Value = transaction
            .effects
            .iter()
            .map(|one| effect(one, time.now))
            .collect();
        let request = json!({"operation": "transact", "checks": checks, "effects": effects});
        Box::pin(async move {
            let (failed, taken): (usize, Vec<String>) = self.send(request, time).await?;
            Ok(match failed {
                0 => Verdict::Committed { taken },
                number => Verdict::Refused { check: number - 1 },
            })
        })
    }

    fn read(&self, time: Time) -> StoreFuture<'_, Contents> {
        Box::pin(async move {
            let (state, marks, parcels) = self.send(json!({"operation": "read"}), time).await?;
            contents(state, marks, parcels)
        })
    }

    fn load<'a>(&'a self, contents: &'a Contents, time: Time) -> StoreFuture<'a, ()> {
        let mut effects = Vec::new();
        for Mark { key, at } in &contents.marks {
            effects.push(effect(&Effect::Mark { key: key.clone() }, *at));
        }
        for (key, &amount) in &contents.tallies {
            effects.push(effect(
                &Effect::Add {
                    key: key.clone(),
                    amount,
                },
                time.now,
            ));
        }
        for parcel in &contents.parcels {
            effects.push(effect(&Effect::Put(parcel.clone()), time.now));
        }
        let revision = contents.revision.to_string();
        let request = json!({"operation": "load", "revision": revision, "effects": effects});
        Box::pin(self.send(request, time))
    }
}

fn check(check: &Check, time: Time) -> Value {
    match check {
        Check::Marked { key, within_ms } => {
            json!({"type": "marked", "key": key, "oldest": time.oldest(*within_ms).to_string()})
        }
        Check::Fits { key, amount, max } => {
            json!({"type": "fits", "key": key, "amount": amount.to_string(), "max": max.to_string()})
        }
        Check::Holds { key } => json!({"type": "holds", "key": key}),
    }
}

fn effect(effect: &Effect, now: u64) -> Value {
    match effect {
        Effect::Mark { key } => json!({"type": "mark", "key": key, "at": now.to_string()}),
        Effect::Unmark { key } => json!({"type": "unmark", "key": key}),
        Effect::Add { key, amount } => {
            json!({"type": "add", "key": key, "amount": amount.to_string()})
        }
        Effect::Put(Parcel { key, at, value }) => {
            json!({"type": "put", "key": key, "at": at.to_string(), "value": value})
        }
        Effect::Take { key } => json!({"type": "take", "key": key}),
    }
}

/// The members of a sorted set, each with its time.
type ByTime = Vec<(String, f64)>;

fn contents(
    mut state: BTreeMap<String, String>,
    marks: ByTime,
    parcels: ByTime,
) -> Result<Contents, StoreError> {
    let mut contents = Contents::default();
    for (key, at) in marks {
        contents.marks.push(Mark { key, at: at as u64 });
    }
    for (key, at) in parcels {
        if let Some(value) = state.remove(&format!("pending:{key}")) {
            contents.parcels.push(Parcel {
                key,
                at: at as u64,
                value,
            });
        }
    }
    for (field, value) in state {
        if field == "revision" {
            contents.revision = number(&value)?;
        } else if let Some(key) = field.strip_prefix("count:") {
            contents.tallies.insert(key.to_owned(), number(&value)?);
        }
    }
    Ok(contents)
}

fn number(text: &str) -> Result<u64, StoreError> {
    text.parse()
        .map_err(|error| StoreError::from_source(StoreErrorKind::Malformed, error))
}
