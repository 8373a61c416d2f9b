//! The store on a real Redis server.

#[allow(dead_code)]
#[path = "guards/shop.rs"]
mod shop;

use shop::{A, race, shop};
use tool_runtime::{Dispatcher, Store};
use tool_tests::redis::Redis;
use tool_tests::{Clock, code};

fn replica(redis: &Redis, clock: &Clock) -> Dispatcher {
    shop()
        .0
        .with_store(Store::redis(&redis.url()).unwrap())
        .with_clock(clock.reader())
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs redis-server"]
async fn lookups_counts_and_approvals_are_shared_and_atomic() {
    let (redis, clock) = (Redis::start(), Clock::default());
    let (here, there) = (
        replica(&redis, &clock).conversation("c"),
        replica(&redis, &clock).conversation("c"),
    );
    assert!(here.call("get_order", A).await.is_ok());
    let pending = here.call("credit", A).await.pending().unwrap().clone();
    assert_eq!(
        there.pending().await.unwrap(),
        std::slice::from_ref(&pending)
    );
    assert!(there.approve(pending.id()).await.is_ok() && !here.approve(pending.id()).await.is_ok());

    clock.advance(601);
    assert_eq!(code(&there.call("credit", A).await), "precondition_failed");
    assert_eq!(
        code(
            &replica(&redis, &clock)
                .conversation("other")
                .call("refund", A)
                .await
        ),
        "order_not_checked"
    );
    assert_eq!(
        (race(&there, "refund", A), race(&there, "ping", "")),
        (1, 3)
    );
    assert_eq!(code(&here.call("ping", "").await), "limit_reached");
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn a_saved_session_moves_between_stores_and_is_used_once() {
    let (redis, clock) = (Redis::start(), Clock::default());
    let saved = include_str!("guards/session-v1.json");
    let session = replica(&redis, &clock).restore(saved).await.unwrap();
    assert_eq!(session.save().await.unwrap(), saved);
    assert!(session.approve("p1").await.is_ok());
    assert!(
        !replica(&redis, &clock)
            .restore(saved)
            .await
            .unwrap()
            .approve("p1")
            .await
            .is_ok()
    );
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn entries_in_format_1_are_read() {
    let (redis, clock) = (Redis::start(), Clock::default());
    let key = |part: &str| {
        format!("tool-runtime:v1:{{GW6LQ0ugg9rxG6LgHqPy770ts-ot4LZU9tvE1o8qVS0}}:{part}")
    };
    let info = redis.command(&["INFO", "server"]);
    let server = info
        .lines()
        .find_map(|line| line.strip_prefix("run_id:"))
        .unwrap();
    let call =
        r#"{"id":"p1","tool":"credit","arguments":"{\"order_id\":\"A\"}","at":1900000000000}"#;
    redis.command(&[
        "HSET",
        &key("state"),
        "revision",
        "3",
        "server",
        server,
        "count:ping",
        "3",
        "pending:p1",
        call,
    ]);
    redis.command(&[
        "ZADD",
        &key("lookups"),
        "1900000000000",
        "8knMvivRlnd8i9SBxXupJOcyXX-2q8fRF-q-jseUD3Y",
    ]);
    redis.command(&["ZADD", &key("pending"), "1900000000000", "p1"]);

    let session = replica(&redis, &clock).conversation("c");
    assert!(session.approve("p1").await.is_ok() && session.call("refund", A).await.is_ok());
    assert_eq!(code(&session.call("ping", "").await), "limit_reached");
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn what_a_session_keeps_is_bounded() {
    let (redis, clock) = (Redis::start(), Clock::default());
    let session = replica(&redis, &clock).session();
    let order = |number: usize| format!(r#"{{"order_id":"{number}"}}"#);
    for number in 0..=1024 {
        clock.advance(1);
        assert!(session.call("get_order", &order(number)).await.is_ok());
    }
    assert!(
        !session.call("refund", &order(0)).await.is_ok()
            && session.call("refund", &order(1)).await.is_ok()
    );
    for _ in 0..40 {
        assert!(
            session
                .call("credit", &order(1024))
                .await
                .pending()
                .is_some()
        );
    }
    assert_eq!(session.pending().await.unwrap().len(), 32);
}
