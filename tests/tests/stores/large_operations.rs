//! A large operation on Redis may take longer than the two seconds that an ordinary one gets.

use std::sync::Arc;
use std::time::SystemTime;

use tool_runtime::{Store, catalog, tool};
use tool_tests::redis::{Cluster, Redis};

fn delay_the_next_answer(nodes: &[Redis]) {
    for node in nodes {
        node.order(&["CLIENT", "PAUSE", "3000"]);
    }
}

/// Lists many orders, which the store is then slow to record.
#[tool(read_only)]
fn list_orders(#[state] nodes: &Arc<[Redis]>) -> Vec<u32> {
    delay_the_next_answer(nodes);
    (0..20_000).collect()
}

/// Ships an order.
#[tool(requires(list_orders(return = order)))]
fn ship(#[doc = "The order."] order: u32) -> u32 {
    order
}

async fn outlast_a_delay(nodes: Arc<[Redis]>) {
    let catalog = catalog![state: Arc<[Redis]>; list_orders, ship].unwrap();
    let store = Store::redis(&nodes[0].url()).unwrap();
    let dispatcher = catalog.bind(nodes.clone()).with_store(store);
    // With a clock of its own, the dispatcher does not ask the server for the time first.
    let session = dispatcher.with_clock(SystemTime::now).session();

    let lookup = session.call("list_orders", "{}").await;
    assert_eq!((lookup.code(), lookup.warning()), ("ok", None));
    assert_eq!(session.call("ship", r#"{"order": 7}"#).await.code(), "ok");

    delay_the_next_answer(&nodes);
    session.save().await.unwrap();
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn saving_and_a_large_lookup_outlast_a_delay_on_a_server() {
    outlast_a_delay([Redis::start()].into()).await;
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn saving_and_a_large_lookup_outlast_a_delay_on_a_cluster() {
    outlast_a_delay(Cluster::start(2).nodes.into()).await;
}
