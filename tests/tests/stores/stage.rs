//! A store, and the processes that share it.

use std::sync::atomic::{AtomicUsize, Ordering};

use tempfile::TempDir;
use tool_runtime::{Dispatcher, Store};
use tool_tests::Clock;
use tool_tests::redis::{Cluster, Redis};

use crate::guards::shop;

pub struct Stage {
    pub clock: Clock,
    backend: Backend,
}

enum Backend {
    Memory(Store),
    Sqlite(TempDir),
    Redis(Redis),
    Cluster {
        cluster: Cluster,
        replicas: AtomicUsize,
    },
}

impl Stage {
    pub fn in_memory() -> Self {
        Self {
            clock: Clock::default(),
            backend: Backend::Memory(Store::memory()),
        }
    }

    pub fn on_sqlite() -> Self {
        Self {
            clock: Clock::default(),
            backend: Backend::Sqlite(tempfile::tempdir().unwrap()),
        }
    }

    pub fn on_redis() -> Self {
        Self {
            clock: Clock::default(),
            backend: Backend::Redis(Redis::start()),
        }
    }

    pub fn on_a_cluster() -> Self {
        Self {
            clock: Clock::default(),
            backend: Backend::Cluster {
                cluster: Cluster::start(2),
                replicas: AtomicUsize::new(0),
            },
        }
    }

    /// Whether the store remembers that a restored text named no store.
    pub fn keeps_imports_nameless(&self) -> bool {
        !matches!(self.backend, Backend::Sqlite(_))
    }

    /// All that the store has written outside this process.
    pub fn written(&self) -> String {
        let mut bytes = Vec::new();
        match &self.backend {
            Backend::Memory(_) => {}
            Backend::Sqlite(folder) => {
                for file in std::fs::read_dir(folder.path()).unwrap() {
                    bytes.extend(std::fs::read(file.unwrap().path()).unwrap());
                }
            }
            Backend::Redis(redis) => bytes = redis.dump(),
            Backend::Cluster { cluster, .. } => {
                bytes.extend(cluster.nodes.iter().flat_map(Redis::dump));
            }
        }
        String::from_utf8_lossy(&bytes).into_owned()
    }

    pub fn is_in_memory(&self) -> bool {
        matches!(self.backend, Backend::Memory(_))
    }

    pub fn redis(&self) -> &Redis {
        match &self.backend {
            Backend::Redis(redis) => redis,
            _ => panic!("this stage has no single Redis"),
        }
    }

    /// A new shop on the same store. Outside memory, it has a connection of its own.
    pub fn replica(&self) -> Dispatcher {
        shop::dispatcher()
            .with_store(self.store())
            .with_clock(self.clock.reader())
    }

    /// Another handle of the store. Outside memory, it has a connection of its own.
    pub fn store(&self) -> Store {
        match &self.backend {
            Backend::Memory(store) => store.clone(),
            Backend::Sqlite(folder) => Store::sqlite(folder.path().join("store.sqlite")).unwrap(),
            Backend::Redis(redis) => Store::redis(&redis.url()).unwrap(),
            Backend::Cluster { cluster, replicas } => {
                // Each is given the next node, so that some are given one without their keys.
                let index = replicas.fetch_add(1, Ordering::Relaxed) % cluster.nodes.len();
                Store::redis(&cluster.nodes[index].url()).unwrap()
            }
        }
    }
}

/// A new shop, with a connection of its own to the Redis at `url`.
pub fn shop_at(url: &str) -> Dispatcher {
    shop::dispatcher().with_store(Store::redis(url).unwrap())
}
