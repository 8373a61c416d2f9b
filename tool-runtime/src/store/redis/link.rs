//! The connection to a server or a cluster, which is made again whenever it breaks.

use std::sync::Arc;
use std::time::Duration;

use redis::aio::MultiplexedConnection;
use redis::cluster::ClusterClient;
use redis::cluster_async::ClusterConnection;
use redis::{
    AsyncConnectionConfig, Client, Cmd, ErrorKind, RedisError, RedisResult, Script, ServerErrorKind,
};
use tokio::sync::Mutex;
use tokio::time::{Instant, timeout_at};

use super::answer::store_error;
use super::keys::{KeyPrefix, Reach};
use crate::store::error::{StoreError, StoreErrorKind};
use crate::store::scope::Scope;

const SCRIPT: &str = include_str!("script.lua");
/// For one operation, with connecting and sending it again.
const PATIENCE: Duration = Duration::from_secs(2);
/// For a [large](ScriptRequest::is_large) operation. At the store's bounds, one takes a second or
/// two on an ordinary server.
const LONG_PATIENCE: Duration = Duration::from_secs(20);
const LARGE_REQUEST_BYTES: usize = 256 * 1024;

/// One run of the script. Sending it twice does no more than sending it once.
#[derive(Clone)]
pub(super) struct ScriptRequest {
    pub scope: Scope,
    /// It names the key under which a transaction is journalled.
    pub id: String,
    pub json: String,
    pub reach: Reach,
    pub reads_the_whole_scope: bool,
}

impl ScriptRequest {
    fn is_large(&self) -> bool {
        self.reads_the_whole_scope || self.json.len() >= LARGE_REQUEST_BYTES
    }
}

pub(super) struct RedisLink {
    client: Client,
    prefix: KeyPrefix,
    script_hash: String,
    connection: Mutex<Option<Arc<RedisConnection>>>,
}

pub(super) enum RedisConnection {
    Server(MultiplexedConnection),
    /// A cluster's connection has one timeout for all commands. That must stay short, since it also
    /// bounds the search for a node that has moved.
    Cluster {
        usual: ClusterConnection,
        patient: ClusterConnection,
    },
}

impl RedisLink {
    pub(super) fn new(url: &str, prefix: KeyPrefix) -> Result<Self, StoreError> {
        if url.starts_with("rediss:") || url.starts_with("valkeys:") {
            prepare_tls()?;
        }
        let client = Client::open(url)
            .map_err(|error| StoreError::from_source(StoreErrorKind::Configuration, error))?;
        Ok(Self {
            client,
            prefix,
            script_hash: Script::new(SCRIPT).get_hash().to_owned(),
            connection: Mutex::new(None),
        })
    }

    /// Gives the script's answer. `sent_on` is set before anything is sent.
    pub(super) async fn send(
        &self,
        request: &ScriptRequest,
        sent_on: &mut Option<Arc<RedisConnection>>,
    ) -> Result<String, StoreError> {
        // Without a runtime the client would panic.
        if let Err(error) = tokio::runtime::Handle::try_current() {
            return Err(StoreError::from_source(
                StoreErrorKind::Configuration,
                error,
            ));
        }
        let patience = if request.is_large() {
            LONG_PATIENCE
        } else {
            PATIENCE
        };
        let deadline = Instant::now() + patience;
        let mut may_retry = true;
        loop {
            let connection = before(deadline, self.connection())
                .await
                .map_err(store_error)?;
            *sent_on = Some(connection.clone());
            let error = match before(deadline, self.send_on(&connection, request)).await {
                Ok(answer) => return Ok(answer),
                Err(error) => error,
            };
            if !is_the_connections_fault(&error) {
                return Err(store_error(error));
            }
            self.discard(&connection);
            if !may_retry || error.is_timeout() {
                return Err(store_error(error));
            }
            may_retry = false;
        }
    }

    pub(super) async fn send_on(
        &self,
        connection: &RedisConnection,
        request: &ScriptRequest,
    ) -> RedisResult<String> {
        let is_a_cluster = matches!(connection, RedisConnection::Cluster { .. });
        let keys = self
            .prefix
            .keys(&request.scope, &request.id, request.reach, is_a_cluster);
        let command = |name: &str, script: &str| {
            let mut command = redis::cmd(name);
            command
                .arg(script)
                .arg(keys.len())
                .arg(&keys)
                .arg(&request.json);
            command
        };
        match connection
            .query(command("EVALSHA", &self.script_hash), request)
            .await
        {
            // Unlike `SCRIPT LOAD`, this needs only the one node of a cluster that has the keys.
            Err(error) if error.kind() == ErrorKind::Server(ServerErrorKind::NoScript) => {
                connection.query(command("EVAL", SCRIPT), request).await
            }
            answer => answer,
        }
    }

    async fn connection(&self) -> RedisResult<Arc<RedisConnection>> {
        let mut current = self.connection.lock().await;
        if let Some(connection) = &*current {
            return Ok(connection.clone());
        }
        let connection = Arc::new(self.connect().await?);
        *current = Some(connection.clone());
        Ok(connection)
    }

    async fn connect(&self) -> RedisResult<RedisConnection> {
        let config = AsyncConnectionConfig::new()
            .set_connection_timeout(None)
            .set_response_timeout(None);
        let mut server = self
            .client
            .get_multiplexed_async_connection_with_config(&config)
            .await?;
        let info: String = redis::cmd("INFO")
            .arg("cluster")
            .query_async(&mut server)
            .await?;
        if !info.contains("cluster_enabled:1") {
            return Ok(RedisConnection::Server(server));
        }
        Ok(RedisConnection::Cluster {
            usual: self.connect_to_the_cluster(PATIENCE).await?,
            patient: self.connect_to_the_cluster(LONG_PATIENCE).await?,
        })
    }

    async fn connect_to_the_cluster(&self, patience: Duration) -> RedisResult<ClusterConnection> {
        let cluster = ClusterClient::builder([self.client.get_connection_info().clone()])
            .response_timeout(patience)
            .min_retry_wait(20)
            .max_retry_wait(200)
            .retries(8)
            .build()?;
        cluster.get_async_connection().await
    }

    fn discard(&self, broken: &Arc<RedisConnection>) {
        // A cluster's connection mends itself, and knows more nodes than the one in the URL.
        if let RedisConnection::Cluster { .. } = **broken {
            return;
        }
        // Whoever holds the lock is connecting already, or will find the fault too.
        if let Ok(mut current) = self.connection.try_lock() {
            current.take_if(|current| Arc::ptr_eq(current, broken));
        }
    }
}

impl RedisConnection {
    async fn query(&self, command: Cmd, request: &ScriptRequest) -> RedisResult<String> {
        match self {
            Self::Server(server) => command.query_async(&mut server.clone()).await,
            Self::Cluster { usual, patient } => {
                let cluster = if request.is_large() { patient } else { usual };
                command.query_async(&mut cluster.clone()).await
            }
        }
    }
}

pub(super) async fn before<T>(
    deadline: Instant,
    work: impl Future<Output = RedisResult<T>>,
) -> RedisResult<T> {
    match timeout_at(deadline, work).await {
        Ok(result) => result,
        Err(elapsed) => Err(std::io::Error::from(elapsed).into()),
    }
}

/// Whether a new connection may do better. After a failover, the address leads to the new primary,
/// while the old connection leads to what is now a replica.
fn is_the_connections_fault(error: &RedisError) -> bool {
    let is_a_replica = matches!(error.code(), Some("READONLY" | "MASTERDOWN"))
        // Before version 7, Redis wraps an error that a script meets.
        || error.detail().is_some_and(|detail| detail.contains("READONLY"));
    is_a_replica || error.is_io_error() || error.is_unrecoverable_error()
}

/// rustls panics if it is left to choose among several providers, or has none.
#[cfg(feature = "redis-tls")]
fn prepare_tls() -> Result<(), StoreError> {
    // This fails if the program has chosen a provider already, which then stays.
    _ = rustls::crypto::aws_lc_rs::default_provider().install_default();
    Ok(())
}

#[cfg(not(feature = "redis-tls"))]
fn prepare_tls() -> Result<(), StoreError> {
    let message = "a Redis URL with TLS needs the feature `redis-tls` of tool-runtime";
    Err(StoreError::new(StoreErrorKind::Configuration, message))
}
