//! The store on Redis or Valkey. `redis.lua` holds the operations and describes the keys.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use redis::aio::{ConnectionManager, ConnectionManagerConfig};
use redis::{Client, FromRedisValue, Script};
use serde_json::{Value, json};
use tokio::sync::OnceCell;

use super::{
    Backend, Claim, Held, Ledger, Refusal, Remembered, Reply, Scope, Store, StoreError, Time,
};

const PREFIX: &str = "tool-runtime:v1";
const TIMEOUT: Duration = Duration::from_secs(2);

impl Store {
    /// On the Redis or Valkey server at `url`, shared by every process that uses it. Calls need a
    /// tokio runtime. It connects on first use, and again by itself after an outage.
    ///
    /// # Errors
    /// If `url` is not a Redis URL.
    pub fn redis(url: &str) -> Result<Self, StoreError> {
        let client = Client::open(url).map_err(StoreError::new)?;
        Ok(Self(Arc::new(Redis {
            client,
            connection: OnceCell::new(),
            script: Script::new(include_str!("redis.lua")),
        })))
    }
}

struct Redis {
    client: Client,
    connection: OnceCell<ConnectionManager>,
    script: Script,
}

impl Backend for Redis {
    fn open(self: Arc<Self>, scope: &Scope, _: Time) -> Result<Box<dyn Ledger>, StoreError> {
        let digest = scope.key();
        let keys =
            ["state", "lookups", "pending"].map(|part| format!("{PREFIX}:{{{digest}}}:{part}"));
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
    /// A request is never sent twice: it may have taken effect although its reply was lost.
    fn send<T: FromRedisValue + Send>(
        &self,
        operation: &str,
        mut request: Value,
        time: Time,
    ) -> Reply<'_, T> {
        request["operation"] = operation.into();
        request["retention"] = time.retention.min(1 << 50).to_string().into();
        request["oldest"] = time.oldest(None).to_string().into();
        request["max_lookups"] = self.scope.max_lookups.into();
        request["max_pending"] = self.scope.max_pending.into();
        Box::pin(async move {
            tokio::runtime::Handle::try_current().map_err(StoreError::new)?;
            let connect = async || {
                let config = ConnectionManagerConfig::new()
                    .set_number_of_retries(0)
                    .set_connection_timeout(Some(TIMEOUT))
                    .set_response_timeout(Some(TIMEOUT));
                ConnectionManager::new_lazy_with_config(self.store.client.clone(), config)
            };
            let mut connection = self
                .store
                .connection
                .get_or_try_init(connect)
                .await
                .map_err(StoreError::new)?
                .clone();
            self.store
                .script
                .key(&self.keys)
                .arg(request.to_string())
                .invoke_async(&mut connection)
                .await
                .map_err(StoreError::new)
        })
    }
}

fn entries(lookups: &[(String, u64)], pending: &[Held]) -> Value {
    let lookups: Vec<Value> = lookups
        .iter()
        .map(|(key, at)| json!([key, at.to_string()]))
        .collect();
    let pending: Vec<Value> = pending
        .iter()
        .map(|call| json!([call.id, call.at.to_string(), json!(call).to_string()]))
        .collect();
    json!({"lookups": lookups, "pending": pending})
}

impl Ledger for RedisLedger {
    fn claim<'a>(&'a self, claim: &'a Claim<'a>, time: Time) -> Reply<'a, Option<Refusal>> {
        let needs: Vec<Value> = claim
            .needs
            .iter()
            .map(|need| json!({"key": need.key, "oldest": time.oldest(need.within).to_string(), "use_up": need.use_up}))
            .collect();
        let reply = self.send::<i64>(
            "claim",
            json!({"needs": needs, "limit": BTreeMap::from_iter(claim.limit), "commit": claim.commit}),
            time,
        );
        Box::pin(async move {
            Ok(match usize::try_from(reply.await?) {
                Ok(0) => None,
                Ok(number) => Some(Refusal::Missing(number - 1)),
                Err(_) => Some(Refusal::LimitReached),
            })
        })
    }

    fn remember<'a>(&'a self, lookups: &'a [String], time: Time) -> Reply<'a, ()> {
        let lookups: Vec<(String, u64)> =
            lookups.iter().map(|key| (key.clone(), time.now)).collect();
        self.send("add", entries(&lookups, &[]), time)
    }

    fn hold<'a>(&'a self, call: &'a Held, time: Time) -> Reply<'a, ()> {
        self.send("add", entries(&[], std::slice::from_ref(call)), time)
    }

    fn release<'a>(&'a self, id: &'a str, time: Time) -> Reply<'a, Option<Held>> {
        let reply = self.send::<Option<String>>("release", json!({"id": id}), time);
        Box::pin(async move {
            reply
                .await?
                .map(|call| serde_json::from_str(&call).map_err(StoreError::new))
                .transpose()
        })
    }

    fn read(&self, time: Time) -> Reply<'_, Remembered> {
        let reply =
            self.send::<(BTreeMap<String, String>, Vec<(String, f64)>)>("read", json!({}), time);
        Box::pin(async move {
            let (state, lookups) = reply.await?;
            let mut all = Remembered {
                lookups: lookups
                    .into_iter()
                    .map(|(key, at)| (key, at as u64))
                    .collect(),
                ..Remembered::default()
            };
            for (field, value) in state {
                match field.split_once(':') {
                    Some(("count", tool)) => {
                        _ = all
                            .counts
                            .insert(tool.to_owned(), value.parse().map_err(StoreError::new)?)
                    }
                    Some(("pending", _)) => all
                        .pending
                        .push(serde_json::from_str(&value).map_err(StoreError::new)?),
                    None if field == "revision" => {
                        all.revision = value.parse().map_err(StoreError::new)?
                    }
                    _ => {}
                }
            }
            all.pending.sort_by_key(|call| call.at);
            Ok(all)
        })
    }

    fn load<'a>(&'a self, saved: &'a Remembered, time: Time) -> Reply<'a, ()> {
        let mut request = entries(&saved.lookups, &saved.pending);
        request["revision"] = saved.revision.to_string().into();
        request["counts"] = json!(saved.counts);
        self.send("load", request, time)
    }
}
