//! A store, and the processes that share it.

use tool_runtime::{Dispatcher, Store};
use tool_tests::Clock;
use tool_tests::redis::Redis;

use crate::shop;

pub struct Stage {
    pub clock: Clock,
    backend: Backend,
}

enum Backend {
    Memory(Store),
    Redis(Redis),
}

impl Stage {
    pub fn in_memory() -> Self {
        Self {
            clock: Clock::default(),
            backend: Backend::Memory(Store::memory()),
        }
    }

    pub fn on_redis() -> Self {
        Self {
            clock: Clock::default(),
            backend: Backend::Redis(Redis::start()),
        }
    }

    pub fn redis(&self) -> &Redis {
        match &self.backend {
            Backend::Redis(redis) => redis,
            Backend::Memory(_) => panic!("this stage has no Redis"),
        }
    }

    /// A new shop on the same store. On Redis it has a connection of its own.
    pub fn replica(&self) -> Dispatcher {
        let store = match &self.backend {
            Backend::Memory(store) => store.clone(),
            Backend::Redis(redis) => Store::redis(&redis.url()).unwrap(),
        };
        shop::dispatcher()
            .with_store(store)
            .with_clock(self.clock.reader())
    }
}
