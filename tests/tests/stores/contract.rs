//! The suite that the library ships, on the library's own stores.

use tool_runtime::store::suite;
use tool_runtime::{Store, StoreError, StoreErrorKind};

use crate::stores::stage::Stage;

async fn passes(stage: Stage) {
    suite::run(|| async { Ok(stage.store()) }).await.unwrap();
}

#[test]
fn the_memory_store_passes_the_suite_without_a_runtime() {
    pollster::block_on(passes(Stage::in_memory()));
}

#[test]
fn sqlite_passes_the_suite_without_a_runtime() {
    pollster::block_on(passes(Stage::on_sqlite()));
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn redis_passes_the_suite() {
    passes(Stage::on_redis()).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs redis-server"]
async fn a_cluster_passes_the_suite() {
    passes(Stage::on_a_cluster()).await;
}

#[tokio::test]
async fn the_suite_can_be_spawned_and_says_why_it_could_not_connect() {
    let connect = || async { Err(StoreError::new(StoreErrorKind::Unavailable, "no database")) };
    let error = tokio::spawn(suite::run(connect))
        .await
        .unwrap()
        .unwrap_err();
    let line = "\n  replicas_share_a_scope_and_no_other: \
                expected an answer, but got Unavailable: no database\n";
    assert!(error.to_string().contains(line), "{error}");
}

#[tokio::test]
async fn handles_that_share_no_data_fail_the_suite() {
    let connect = || async { Ok(Store::memory()) };
    let error = suite::run(connect).await.unwrap_err();
    let line = "replicas_share_a_scope_and_no_other: expected a replica to see the mark";
    assert!(error.to_string().contains(line), "{error}");
}
