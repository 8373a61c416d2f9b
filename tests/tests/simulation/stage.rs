//! What is too costly to make for each episode.

use tool_runtime::agent::Endpoint;
use tool_runtime::{Dispatcher, Store};
use tool_tests::Clock;

use crate::simulation::agent;
use crate::simulation::audit::Log;
use crate::simulation::faults::FaultyRedis;
use crate::simulation::model::Model;
use crate::simulation::tools::{self, World};

pub struct Stage {
    pub world: World,
    pub clock: Clock,
    pub log: Log,
    pub dispatcher: Dispatcher,
    pub endpoint: Endpoint,
    pub redis: Option<FaultyRedis>,
}

impl Stage {
    pub async fn new(redis: Option<FaultyRedis>) -> Self {
        let world = World::default();
        let clock = Clock::default();
        let log = Log::default();
        let scheduler = world.scheduler.clone();
        let dispatcher = tools::catalog()
            .bind(world.clone())
            .with_clock(clock.reader())
            .with_audit(log.clone())
            .with_blocking(move |work| scheduler.queue(work));
        Self {
            world,
            clock,
            log,
            dispatcher,
            endpoint: agent::serve_replies().await,
            redis,
        }
    }

    /// Forgets the last episode, and gives a dispatcher with an empty store.
    pub fn reset(&self) -> Dispatcher {
        *self.world.model() = Model::default();
        let store = match &self.redis {
            Some(redis) => redis.empty_store(),
            None => Store::memory(),
        };
        self.dispatcher.clone().with_store(store)
    }
}
