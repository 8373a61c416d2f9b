//! What is particular to a Redis Cluster.

use tool_tests::redis::{Cluster, Redis};

use crate::guards::shop::A;
use crate::stores::stage::shop_at;

#[tokio::test]
#[ignore = "needs redis-server"]
async fn conversations_work_on_every_node_from_the_address_of_any() {
    let cluster = Cluster::start(3);
    let here = shop_at(&cluster.nodes[0].url());
    let there = shop_at(&cluster.nodes[2].url());
    for number in 0..40 {
        let here = here.conversation(number.to_string());
        let there = there.conversation(number.to_string());
        assert_eq!(here.call("get_order", A).await.code(), "ok");
        assert_eq!(there.call("refund", A).await.code(), "ok");
        assert_eq!(here.call("refund", A).await.code(), "order_not_checked");
    }
    for node in &cluster.nodes {
        assert_ne!(node.command(&["DBSIZE"]), "0");
    }
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn a_conversation_keeps_its_counts_when_its_slot_moves() {
    let cluster = Cluster::start(2);
    let first = &cluster.nodes[0];
    let second = &cluster.nodes[1];
    let session = shop_at(&first.url()).conversation("c");
    assert_eq!(session.call("ping", "").await.code(), "ok");
    assert_eq!(session.call("ping", "").await.code(), "ok");

    if first.command(&["DBSIZE"]) == "0" {
        move_the_used_slot(second, first);
    } else {
        move_the_used_slot(first, second);
    }

    assert_eq!(session.call("ping", "").await.code(), "ok");
    assert_eq!(session.call("ping", "").await.code(), "limit_reached");
    assert_eq!(session.call("get_order", A).await.code(), "ok");
    assert_eq!(session.call("refund", A).await.code(), "ok");
}

fn move_the_used_slot(from: &Redis, to: &Redis) {
    let keys = from.command(&["KEYS", "*"]);
    let slot = from.command(&["CLUSTER", "KEYSLOT", keys.lines().next().unwrap()]);
    let from_id = from.command(&["CLUSTER", "MYID"]);
    let to_id = to.command(&["CLUSTER", "MYID"]);
    let port = to.port().to_string();

    to.order(&["CLUSTER", "SETSLOT", &slot, "IMPORTING", &from_id]);
    from.order(&["CLUSTER", "SETSLOT", &slot, "MIGRATING", &to_id]);
    for key in keys.lines() {
        from.order(&["MIGRATE", "127.0.0.1", &port, key, "0", "60000"]);
    }
    to.order(&["CLUSTER", "SETSLOT", &slot, "NODE", &to_id]);
    from.order(&["CLUSTER", "SETSLOT", &slot, "NODE", &to_id]);
}
