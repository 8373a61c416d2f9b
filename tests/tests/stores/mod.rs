//! One suite for every kind of store, and what is particular to each.

/// Defines an async test once, and runs it on each store. It takes the `Stage` that it runs on.
macro_rules! on_each_store {
    ($(async fn $name:ident($stage:ident: &Stage) $body:block)*) => {$(
        mod $name {
            use super::*;

            async fn run($stage: &Stage) $body

            #[tokio::test(flavor = "multi_thread")]
            async fn in_memory() {
                run(&Stage::in_memory()).await;
            }

            #[tokio::test(flavor = "multi_thread")]
            async fn on_sqlite() {
                run(&Stage::on_sqlite()).await;
            }

            #[tokio::test(flavor = "multi_thread")]
            #[ignore = "needs redis-server"]
            async fn on_redis() {
                run(&Stage::on_redis()).await;
            }

            #[tokio::test(flavor = "multi_thread")]
            #[ignore = "needs redis-server"]
            async fn on_a_cluster() {
                run(&Stage::on_a_cluster()).await;
            }
        }
    )*};
}

mod changed_guards;
mod cluster;
mod comparisons;
mod connections;
mod contract;
mod decisions;
mod everyone;
mod facts;
mod final_answers;
mod flawed;
mod history;
mod large_operations;
mod lost_data;
mod memory;
mod newer_lookups;
mod once_per;
mod overlaps;
mod payments;
pub mod policies;
mod racing_answers;
mod redis;
mod redis_servers;
mod retention;
mod said;
mod secrets;
mod sqlite;
pub mod stage;
mod suite;
mod tags;
